"""A setting is obeyed or refused, never ignored.

One that holds for a run, or for a role, may be given to any of its hosts. Those that have it must agree.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any

from ..._base.errors import UpstepError
from ..._base.phrases import grouped, named
from ..._model import minor_update, settings
from ..._model.manifest import Manifest
from ..._model.settings_types import KEYED, OTHER_ROLES, Setting
from ..controller import Controller
from ..variables import Agreed, UnreadableError, Variables, key_of
from .exclusion import untouchable
from .groups import supplied_groups
from .matching import hosts_of_run, matching, members_of
from .spelling import Spelling

_UNDERCLOUD = ("undercloud", "Undercloud")
_BEFORE_THE_PLAN = (
    *settings.OF_PLAN,
    settings.WORKFLOW,
    settings.REPORT,
    settings.TRIPLEO_ANSIBLE,
    settings.LEAVE_OUT,
    settings.PREVIOUS_CONFIG_DIR,
)


@dataclass(frozen=True)
class Agreement:
    variables: Variables
    """The caller's, with the agreed values in place of its own."""
    hosts: dict[str, Variables]
    """Each host's, likewise."""
    warnings: list[str] = field(default_factory=list)


def before_the_plan(variables: Variables, controller: Controller, *, external: bool = False) -> Variables:
    """Agree on what to read. No role is known yet, so every host of the overcloud has a say."""
    views = _foresee_without_plan(variables, controller, with_undercloud=external)
    return variables.agreeing(_Poll(views, {}).agree(_BEFORE_THE_PLAN))


def without_plan(variables: Variables, controller: Controller, roles: Mapping[str, str]) -> Agreement:
    """For status, stop and finalize. ``roles`` has each host's, as far as it is known."""
    views = _foresee_without_plan(variables, controller)
    poll = _Poll(views, roles)
    poll.check_roles({*roles.values()}, perhaps=variables.values["groups"] if roles else None)
    return _agreement(variables, views, poll, controller, "")


def for_plan(manifests: Sequence[Manifest], variables: Variables, controller: Controller) -> list[Agreement]:
    """One for each manifest. ``variables`` are those that the plan was compiled with."""
    if not manifests:
        return []
    groups, (first, *_) = variables.values["groups"], manifests
    excluded = untouchable(first["excluded_hosts"], variables)
    voters = [_voters(manifest, variables, excluded) for manifest in manifests]
    supplied = supplied_groups(first["fleet"], members_of(first, variables), groups, excluded)
    everyone = list(dict.fromkeys(host for hosts in voters for host in hosts))
    views, found = controller.foresee(variables, everyone, supplied, first["config_dir"]), []
    for manifest, roles in zip(manifests, voters, strict=True):
        own = {host: view for host, view in views.items() if host in roles or host == "localhost"}
        poll = _Poll(own, roles)
        poll.check_roles(manifest["site_roles"])
        found.append(_agreement(variables, own, poll, controller, manifest["config_dir"]))
    return found


def check_host(variables: Variables, role: str) -> None:
    """In pre-flight, where a value may rest on the host's facts."""
    for setting in settings.TABLE.values():
        if setting.variable not in variables.values:
            continue
        agreed = variables.given(setting, role=role)
        if agreed is None and setting.parse(variables.get(setting.variable), role) is not None:
            raise _too_late(setting)


def one_workflow(variables: Variables, default: str, *, among: Collection[str]) -> str:
    chosen = variables.read(settings.WORKFLOW) or [default]
    chosen = ["update" if name == minor_update.NAME else name for name in chosen]
    if len(chosen) > 1 or chosen[0] not in among:
        raise UpstepError(f"upstep_workflow is {', '.join(chosen)}.", fix=f"Give one of {', '.join(among)}.")
    return chosen[0]


def _voters(manifest: Manifest, variables: Variables, excluded: Collection[str]) -> dict[str, str]:
    """The run's hosts with their roles. An external workflow works on the overcloud, which has a say too."""
    members = members_of(manifest, variables)
    hosts = hosts_of_run(manifest, members, variables)
    if manifest["roles"] and manifest["roles"][0]["name"] not in [it["name"] for it in manifest["fleet"]]:
        selected = set(variables.values["ansible_play_hosts_all"])
        hosts = {host: "" for names in members.values() for host in names if host in selected} | hosts
    return {host: role for host, role in hosts.items() if host not in excluded}


def _foresee_without_plan(
    variables: Variables, controller: Controller, *, with_undercloud: bool = False
) -> dict[str, Variables]:
    groups, selected = variables.values["groups"], list(variables.values["ansible_play_hosts_all"])
    others = {"localhost", *_UNDERCLOUD, *(host for name in _UNDERCLOUD for host in groups.get(name, ()))}
    overcloud = [host for host in selected if host not in others]
    hosts = [host for host in selected if host != "localhost"] if with_undercloud else overcloud
    supplied = {name: overcloud for name in ("overcloud", "allovercloud") if name not in groups}
    views = controller.foresee(variables, hosts or selected, supplied, "")
    if pattern := _Poll(views, {}).agree([settings.HOSTS])[key_of(settings.HOSTS)]:
        chosen = {*matching(pattern, variables), *others}
        views = {host: view for host, view in views.items() if host in chosen} or views
    if folder := _Poll(views, {}).agree([settings.CONFIG_DIR])[key_of(settings.CONFIG_DIR)]:
        asked = [host for host in hosts or selected if host in views]
        views = controller.foresee(variables, asked, supplied, folder)
    return views


def _agreement(
    variables: Variables, views: dict[str, Variables], poll: _Poll, controller: Controller, folder: str
) -> Agreement:
    spelling = Spelling(poll.drivers(), controller, folder)
    poll.problems += [(host, text) for host, view in views.items() for text in spelling.refusals(view.values)]
    agreed = poll.agree(settings.TABLE.values())
    for setting in _BEFORE_THE_PLAN:
        if (key := key_of(setting)) in variables.agreed:
            if agreed[key] not in (None, variables.agreed[key]) and not poll.is_volatile(setting):
                raise _too_late(setting)
            agreed[key] = variables.agreed[key]
    hosts = {host: view.agreeing(agreed) for host, view in views.items()}
    return Agreement(variables.agreeing(agreed), hosts, spelling.warnings())


def _too_late(setting: Setting[Any]) -> UpstepError:
    return UpstepError(
        f"{setting.variable} is set where it is found only after it was needed.",
        fix="Set it with -e, or for a group that the inventory has.",
    )


class _Poll:
    """Reads every host's settings, and tells all that is wrong with them at once."""

    def __init__(self, views: Mapping[str, Variables], roles: Mapping[str, str]) -> None:
        self._views, self._roles = views, roles
        self._read: dict[tuple[str, int | str], dict[str, Any]] = {}
        self.problems: list[tuple[str, str]] = []

    def agree(self, among: Iterable[Setting[Any]]) -> Agreed:
        agreed: Agreed = {}
        differences: list[str] = []
        for setting in among:
            for role, values in self._votes(setting).items():
                first = agreed[setting.variable, role] = next(iter(values.values()), None)
                if any(value != first for value in values.values()) and not self.is_volatile(setting):
                    differences.append(str(self._difference(setting, role, values)))
        if problems := [*grouped(dict.fromkeys(self.problems)), *differences]:
            raise UpstepError("\n".join(problems))
        return agreed

    def check_roles(self, roles: Collection[str], *, perhaps: Collection[str] | None = ()) -> None:
        """``perhaps`` may be roles too. If that is None, any name may."""
        known = [*roles, OTHER_ROLES]
        lower = {role.lower(): role for role in known}
        for setting in settings.TABLE.values() if perhaps is not None else ():
            for host, by_role in self._given(setting) if setting.by_role else ():
                self._check_braces(setting, host, by_role.get(OTHER_ROLES), lower)
                for key in by_role:
                    if key not in known and (key.lower() in lower or key not in (perhaps or ())):
                        nearest = lower[get_close_matches(key.lower(), lower, n=1, cutoff=0)[0]]
                        error = UpstepError(
                            f"{setting.variable} names {key}, which is no role. The nearest is {nearest}.",
                            fix=f"Choose among {', '.join(known)}.",
                        )
                        self.problems.append((host, str(error)))

    def _check_braces(self, setting: Setting[Any], host: str, value: Any, roles: Collection[str]) -> None:
        """To a shell, the health command Compute=false is an assignment that succeeds."""
        for line in value if setting.type.free and isinstance(value, list) else ():
            if (keyed := KEYED.match(line)) and keyed[1].lower() in roles:
                error = UpstepError(
                    f"{setting.variable} has a line that begins with the role {keyed[1]}.",
                    fix=f"Write a map by role in braces: {{{keyed[1]}: [...]}}.",
                )
                self.problems.append((host, str(error)))

    def drivers(self) -> set[str]:
        lists = (names for _, by_role in self._given(settings.DRIVERS) for names in by_role.values())
        return {name for names in lists for name in names or ()}

    def is_volatile(self, setting: Setting[Any]) -> bool:
        """One expression, such as the time, that gives another value whenever it is read."""
        (host, first), *others = self._given(setting)
        view, name = self._views[host], setting.variable
        same = all(self._views[other].values[name] == view.values[name] for other, _ in others)
        return same and setting.of_roles(view.get(name)) != first

    def _votes(self, setting: Setting[Any]) -> dict[str | None, dict[str, Any]]:
        """For the run, or for each role: the value of each host that has one."""
        roles = dict.fromkeys(filter(None, self._roles.values()))
        votes: dict[str | None, dict[str, Any]] = {
            role: {} for role in (roles if setting.scope == "role" else [None])
        }
        for host, by_role in self._given(setting):
            # What localhost alone was given is meant for all.
            for role in [self._roles[host]] if host in self._roles else list(roles) or [""]:
                value = by_role.get(role, by_role.get(OTHER_ROLES))
                if value is not None and (scope := key_of(setting, role)[1]) in votes:
                    votes[scope][host] = value
        # Of a host's own settings, only this value holds for the run: it ends it.
        ends_run = setting is settings.PREFETCH and "only" in votes[None].values()
        return votes if setting.scope != "host" or ends_run else {}

    def _given(self, setting: Setting[Any]) -> Iterator[tuple[str, dict[str, Any]]]:
        for host, view in self._views.items():
            if setting.variable in view.values:
                yield host, self._of_roles(setting, host)

    def _of_roles(self, setting: Setting[Any], host: str) -> dict[str, Any]:
        view = self._views[host]
        raw = view.values[setting.variable]
        # A group's hosts share one object, which is read once unless it is a template.
        if (setting.variable, id(raw)) in self._read:
            return self._read[setting.variable, id(raw)]
        key = (setting.variable, host if "{{" in str(raw) or "{%" in str(raw) else id(raw))
        if key not in self._read:
            try:
                self._read[key] = setting.of_roles(view.get(setting.variable))
            except UpstepError as error:
                # A host's own setting may rest on its facts. Pre-flight reads it again.
                if setting.scope != "host" or not isinstance(error, UnreadableError):
                    self.problems.append((host, str(error)))
                return self._read.setdefault((setting.variable, host), {})
        return self._read[key]

    def _difference(self, setting: Setting[Any], role: str | None, values: Mapping[str, Any]) -> UpstepError:
        hosts: dict[str, list[str]] = {}
        for host, value in values.items():
            hosts.setdefault(repr(value), []).append(host)
        sides = []
        for names in list(hosts.values())[:5]:
            written = self._views[names[0]].shown(setting) or "a value that is not shown"
            sides.append(f"{written} on {named(names)}")
        return UpstepError(
            f"{setting.variable} holds for {f'all of {role}' if role else 'the whole run'}, "
            f"and its hosts differ: {'; '.join(sides)}.",
            fix="Give them one value, or set it with -e.",
        )
