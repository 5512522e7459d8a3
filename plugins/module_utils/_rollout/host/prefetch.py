"""Download a host's packages and images, and check its disks, while every service is still up."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ..._model import settings
from ..state import Run
from ..variables import Variables
from .model import Download, Host
from .remote import Remote

_WITHOUT = "To go on without prefetch, set upstep_prefetch=false."
_MESSAGE_LENGTH = 500
_NOT_LOGGED_IN = re.compile(r"unauthorized|authentication required|denied|log ?in|credentials", re.IGNORECASE)


def plan_prefetch(run: Run, host: Host, variables: Variables) -> None:
    def is_wanted(default: bool) -> bool:
        given = variables.given(settings.PREFETCH, role=host.role)
        return run.settings.only_prefetch or (default if given is None else bool(given))

    if host.pending and not run.settings.check_mode and is_wanted(True):
        host.prefetchers = [driver.role for driver in host.drivers if driver.has("prefetch")]
        # A host with a local connection is the controller itself.
        if is_wanted(variables.text("ansible_connection") != "local"):
            host.downloads = list(_downloads(run, host, variables))


def _downloads(run: Run, host: Host, variables: Variables) -> Iterator[Download]:
    """Of the stages that it has still to take."""
    role = run.role(host.role)
    for step in (role["steps"][stage.id] for stage in host.pending if stage.id in role["steps"]):
        for entry in step["downloads"]:
            holds = variables.holds(entry["when"], **entry["scope"])
            if holds is False or not run.settings.selection.selects(entry["tags"]):
                continue
            names, how = (variables.render(entry[key], **entry["scope"]) for key in ("name", "how"))
            for name in names if isinstance(names, list) else filter(None, [names]):
                # Groups, module streams, files and addresses are no downloads from a repository.
                if entry["kind"] == "image" or not ({"@", "/"} & set(str(name))):
                    yield Download(entry["kind"], str(name), how, entry["certain"] and bool(holds))
    if any(stage.converges_from_folder for stage in host.pending):
        for name in filter(None, variables.render(role["images"])):
            yield Download("image", name, {"if_missing": True, "after_login": role["logs_in"]}, certain=True)


class Prefetch:
    def __init__(self, host: Host, variables: Variables, remote: Remote) -> None:
        self._host, self._variables, self._remote = host, variables, remote

    def packages(self) -> list[dict[str, Any]]:
        """The arguments for each call of the package module; none if they are sure to fail."""
        calls: dict[str, dict[str, Any]] = {}
        for wanted in self._host.downloads if self._host.downloads and self._has_room() else ():
            if wanted.kind == "package":
                blank = {**wanted.how, "certain": wanted.certain, "name": []}
                names = calls.setdefault(f"{blank} {wanted.name == '*'}", blank)["name"]
                names += [wanted.name] if wanted.name not in names else []
        if calls and (trouble := self._remote.repository_trouble()):
            self._missed("A repository's index", trouble, certain=any(it["certain"] for it in calls.values()))
        return [] if self._host.problems else list(calls.values())

    def finish(self, results: Sequence[Mapping[str, Any]]) -> None:
        """``results`` are the package module's."""
        host = self._host
        for result in results:
            call = result["__upstep_call"]
            if result.get("skipped"):
                host.warnings.append("Its packages are not prefetched, since it has neither dnf nor yum.")
            elif result.get("failed"):
                cause = " ".join(map(str, [result.get("msg", ""), *result.get("failures", ())]))
                what = "Its updates" if call["name"] == ["*"] else f"The packages {', '.join(call['name'])}"
                self._missed(what, cause, certain=call["certain"])
        if results:
            self._remote.keep_packages()
        images = {it.name: it for it in sorted(host.downloads, key=_urgency) if it.kind == "image"}
        for name, wanted in images.items() if not host.problems else ():
            engine = wanted.how.get("engine") or self._variables.text("container_cli")
            verdict, cause = self._remote.pull(name, engine, if_missing=bool(wanted.how.get("if_missing")))
            if verdict == "absent":
                host.warnings.append("Its images are not prefetched, since it has no container engine.")
            elif verdict != "there":
                too_early = wanted.how.get("after_login") and _NOT_LOGGED_IN.search(cause)
                self._missed(f"The image {name}", cause, certain=wanted.certain and not too_early)
        if host.downloads and not host.problems:
            self._has_room()
        host.warnings = list(dict.fromkeys(host.warnings))
        host.stop = self._remote.read().get("stop", "").strip()

    def _missed(self, what: str, cause: str, *, certain: bool) -> None:
        text = f"{what} cannot be downloaded: {' '.join(cause.split())[-_MESSAGE_LENGTH:]}"
        if certain:
            self._host.problems.append(f"{text}\n  Fix: Check the name and its source. {_WITHOUT}")
        else:
            self._host.warnings.append(f"{text} The run may not need that, or may set up its source first.")

    def _has_room(self) -> bool:
        wanted = self._variables.read(settings.FREE_SPACE, role=self._host.role)
        tight = {mount: free for mount, free in self._remote.free_space().items() if free < wanted}
        self._host.problems += [
            f"{mount} has {free} MiB free, and upstep_free_space asks for {wanted}.\n  Fix: Make room."
            for mount, free in tight.items()
        ]
        return not tight


def _urgency(download: Download) -> tuple[bool, bool]:
    return download.certain, not download.how.get("if_missing")
