"""Tell the differences from the folder that the operator asked for from those that nothing explains."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from .._base.errors import UpstepError
from .._model.extraction import Notice
from .folder.values import Difference
from .source import Source

_WORDS = {
    "templates": "of the templates' tasks are missing from the folder or differ there",
    "folder": "of the folder's tasks are missing from the templates or differ there",
    "order": "are in another order",
}


def judged(
    found: Sequence[Difference], source: Source, differences_of: Callable[[Source], Sequence[Difference]]
) -> dict[tuple[str, str], Notice]:
    """A difference is the operator's if it is gone once their -P or overlay is taken away."""
    unexplained = set(found)
    for plainer in _plainer_sources(source):
        if unexplained:
            with suppress(UpstepError):  # The site cannot be read without it, so it is no patch.
                unexplained &= set(differences_of(plainer))
    notices = {}
    for role, key in dict.fromkeys((difference.role, difference.key) for difference in found):
        own = [difference for difference in found if (difference.role, difference.key) == (role, key)]
        stray = [difference for difference in own if difference in unexplained]
        kinds = [difference.kind for difference in stray or own]
        counts = ", and ".join(f"{kinds.count(kind)} {_WORDS[kind]}" for kind in dict.fromkeys(kinds))
        cause = "No -P or overlay explains it." if stray else "Your -P or overlay causes it, and wins."
        notices[role, key] = Notice(
            "folder-differs" if stray else "folder-overridden",
            (stray or own)[0].origin,
            key,
            f"In {key} of {role or 'the named templates'}, {counts}. {cause}",
        )
    return notices


def _plainer_sources(source: Source) -> Iterator[Source]:
    """The folder may have been made with the lower overlays, and with the values of some options."""
    given = source.parameters
    choices = [{}, given] if given else [{}]
    if len(given) > 1:
        choices += [{name: given[name] for name in given if name != left_out} for left_out in given]
    for parameters in choices:
        for count in range(len(source.templates), 0, -1) or [0]:
            plainer = replace(source, templates=source.templates[:count], parameters=parameters)
            if plainer != source:
                yield plainer
