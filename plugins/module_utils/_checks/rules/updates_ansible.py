"""An external list replaces Ansible on the undercloud, where the run itself may be under way."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from ..._plan.analysis.effects import package_names, unrolled
from ..._plan.model import Procedure, Task
from ..._plan.syntax.catalogue import PACKAGE_MODULES
from ..reading import keyword, named, running
from ..rule import Context, Problem, Rule

_ANSIBLE = ("ansible", "ansible-core", "ansible-base")
_COMMAND = re.compile(
    r"(?<![\w-])(?:(?:yum|dnf|apt|apt-get)\s+(?:-\S+\s+)*(?P<verb>update|upgrade|distro-sync|install|reinstall)"
    r"|pip[\d.]*\s+install)\b(?P<words>[^;&|>\n]*)"
)
_HERE = re.compile(r"localhost|127\.0\.0\.1|undercloud", re.IGNORECASE)


def _replaced(task: Task) -> Iterator[str]:
    """Patterns of package names."""
    if task.action in (*PACKAGE_MODULES, "pip"):
        for name in (name for written in package_names(task) for name in unrolled(task, written)):
            # Any other state leaves an installed package alone, unless a version is asked for.
            if task.arguments.get("state") in ("latest", "forcereinstall") or re.search(r"[=<>]|-\d", name):
                yield name
    for found in _COMMAND.finditer(task.script):
        names = [word.strip("\"'") for word in found["words"].split() if word[0] not in "-12"]
        everything = found["verb"] in ("upgrade", "distro-sync") or found[0].startswith(("yum", "dnf"))
        yield from names or ["*"] * everything


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for _, found in running(procedure) if procedure.workflow.external else ():
        task = found.task
        patterns = [re.split(r"\s*[=<>~]|-\d", name)[0] for name in _replaced(task)]
        spared = str(task.arguments.get("exclude", "")) + " ".join(re.findall(r"--exclude\S+", task.script))
        if (
            any(fnmatchcase(name, pattern) for name in _ANSIBLE for pattern in patterns)
            and "ansible" not in spared
            and _HERE.search(str(keyword(found, "delegate_to") or "localhost"))
        ):
            yield Problem(
                task.origin,
                f"{named(task)} replaces Ansible on the undercloud, which may be the machine that runs it.",
                "Update Ansible before the run, or run Upstep from another machine or a virtual environment.",
            )


RULE = Rule("updates-ansible", "warning", "A task replaces Ansible during the run", find)
