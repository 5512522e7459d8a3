"""Whether the tasks read other hosts' facts, which Ansible gathers only within --limit."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from pathlib import Path

from ..._model.manifest import Manifest
from ..controller import Controller
from ..schedule.across_hosts import Search

PROVIDED = "peer-facts"
_FACT = r"ansible_(?!(?:host|user|port|connection)\b|ssh_(?!host_key)|become|python_interpreter)\w+"
_OTHER_HOST = r"\[(?!\s*inventory_hostname\s*\])(?:[^\[\]]|\[[^\[\]]*\])*\]|\.\w+"
_READS = re.compile(
    rf"""hostvars\s*(?:{_OTHER_HOST})\s*(?:\.(?:get\(\s*['"]+)?|\[\s*['"]+){_FACT}"""
    rf"""|extract['"]+\s*,\s*hostvars\b[^\n]*?['"]{_FACT}"""
)


def readers_of_facts(
    manifest: Manifest, roles: Collection[str], folder: str, controller: Controller
) -> tuple[str, bool]:
    """The first step that does, and whether a step or anything that it includes does."""
    search, own = Search(controller.role_folder, manifest["config_dir"]), []
    for role in (role for role in manifest["roles"] if role["name"] in roles):
        for name, step in role["steps"].items():
            own += [name] if _any_reads(Path(folder, it) for it in (step["file"], *step["included"])) else []
        for name, task in role["includes"].items():
            list(search.in_task(name, task))
    return next(iter(own), ""), bool(own) or _any_reads(search.files_seen(), but_for="play_hosts")


def _any_reads(paths: Iterable[Path], but_for: str = "") -> bool:
    """A role that goes by the play's hosts reads only the run's own."""
    texts = (path.read_text(encoding="utf-8", errors="replace") for path in paths if path.is_file())
    return any(_READS.search(text) and not (but_for and but_for in text) for text in texts)
