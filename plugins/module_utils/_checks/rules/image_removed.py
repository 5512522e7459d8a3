"""An image that is pulled, perhaps removed with the old one, and then tagged."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ..._plan.analysis.effects import WORD
from ..._plan.model import Procedure, Task
from ..reading import named, running
from ..rule import Context, Problem, Rule

_ORDER = re.compile(
    rf"(?:docker|podman|container_cli\s*\}}\}})\s+(?:image\s+)?(pull|rmi|tag)\s+(?:-\S+\s+)*({WORD}|\$\()"
)


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    removers: dict[str, Task | None] = {}
    for task in (found.task for _, found in running(procedure)):
        for verb, written in _ORDER.findall(task.script):
            image = re.sub(r"""[\s"']""", "", written)
            if verb == "pull":
                removers[image] = None
            elif verb == "rmi" and ("stdout" in image or image.startswith("$") or image in removers):
                # An id that a command has found is the new image's too, if that has not changed.
                hit = [image] if image in removers else list(removers)
                removers |= dict.fromkeys(hit, task)
            elif verb == "tag" and (remover := removers.pop(image, None)):
                yield Problem(
                    remover.origin,
                    f"{named(remover)} runs between the pull of an image and {named(task)}. If the image has "
                    "not changed, it removes that too, and the tag fails.",
                    "Remove the old image before the pull.",
                )


RULE = Rule("image-removed", "warning", "The new image may be removed with the old one", find)
