"""The parameters that TripleO's own playbooks, which we replace, hand to the tasks."""

from __future__ import annotations

import re
from typing import Any

from ..._base.errors import UpstepError
from ..._hot.limits import Misuse
from ..._hot.loader import parse
from ..._hot.parameters import convert
from ..._hot.values import Map, Text, plain
from .roles import role_value
from .site import Site

PLAYBOOKS = "common/deploy-steps.j2"
_LIST = "comma_delimited_list"
_VARIABLES = {
    "container_cli": ("ContainerCli", "string"),
    "container_healthcheck_disabled": ("ContainerHealthcheckDisabled", "boolean"),
    "container_log_stdout_path": ("ContainerLogStdoutPath", "string"),
    "deploy_identifier": ("DeployIdentifier", "string"),
    "docker_puppet_debug": ("DockerPuppetDebug", "boolean"),
    "docker_puppet_process_count": ("DockerPuppetProcessCount", "number"),
    "enable_debug": ("ConfigDebug", "boolean"),
    "enable_internal_tls": ("EnableInternalTLS", "boolean"),
    "enable_paunch": ("EnablePaunch", "boolean"),
    "enable_puppet": ("EnablePuppet", "boolean"),
    "hide_sensitive_logs": ("HideSensitiveLogs", "boolean"),
    "nova_additional_cell": ("NovaAdditionalCell", "boolean"),
    "stack_update_type": ("StackUpdateType", "string"),
}
_FROM_THE_STACK = {
    "cloud_domain": ("CloudDomain", "string"),
    "extra_hosts_entries": ("ExtraHostsEntries", _LIST),
    "undercloud_hosts_entries": ("UndercloudHostsEntries", _LIST),
    "vip_hosts_entries": ("VipHostsEntries", _LIST),
}
"""A deployment overrides the defaults of these, so only what the site sets is true."""
_ENFORCE = re.compile(r"tripleo_redhat_enforce: *\{\{ *role\.rhsm_enforce *\| *default\(\W*(\w+)")


class Wrapper:
    def __init__(self, site: Site) -> None:
        self._site = site
        self._playbooks = site.trees.stored_text(PLAYBOOKS)

    def variables(self) -> dict[str, Any]:
        found = {variable: self._value(*parameter) for variable, parameter in _VARIABLES.items()}
        found |= {variable: self._set(*parameter) for variable, parameter in _FROM_THE_STACK.items()}
        return {variable: value for variable, value in sorted(found.items()) if value is not None}

    def update_variables(self, role: Map) -> dict[str, Any]:
        """What the minor update's play, and no other, takes from the roles file."""
        found = self._playbooks and _ENFORCE.search(self._playbooks.content)
        if self._playbooks and not found:
            return {}
        enforce = role_value(role, "rhsm_enforce", "boolean")
        if enforce is None and found:
            enforce = found[1].lower() == "true"
        return {} if enforce is None else {"tripleo_redhat_enforce": enforce}

    def excluded_hosts(self) -> tuple[str, ...]:
        return self._words("DeploymentServerBlacklist")

    def skipped_tags(self) -> tuple[str, ...]:
        return self._words("SkipUpgradeConfigTags")

    def releases(self) -> tuple[str, ...]:
        return self._words("FastForwardUpgradeReleases")

    def _words(self, name: str) -> tuple[str, ...]:
        return tuple(word.strip() for word in self._value(name, _LIST) or () if word.strip())

    def _set(self, name: str, type_name: str) -> Any:
        if (
            (given := self._site.session.setting(name, type_name))
            and given.value == ""
            and type_name == "boolean"
        ):
            return None  # Before Train, some of these were strings in which blank meant unset.
        setting = self._site.setting(name, type_name)
        return plain(setting.value) if setting else None

    def _value(self, name: str, type_name: str) -> Any:
        value = self._set(name, type_name)
        return self._default(name) if value is None else value

    def _default(self, name: str) -> Any:
        """Rendering the whole file for a dozen defaults would cost more than reading a role."""
        found = self._playbooks and re.search(
            rf"^  {name}:\s*\n((?:    .*\n)+)", self._playbooks.content, re.MULTILINE
        )
        if not found:
            return None
        try:
            declaration = parse(Text(found[1], PLAYBOOKS))
            return plain(convert(declaration["type"], declaration["default"]))
        except (UpstepError, Misuse, KeyError, TypeError):
            return None  # It has no default, or one that Jinja2 computes.
