"""The `setting` lookup."""

from __future__ import annotations

DOCUMENTATION = """
name: setting
short_description: Read one of Upstep's variables, as its type and with its default
version_added: 0.3.0
author: The Upstep maintainers
description:
  - Blank text counts as unset, and a value that cannot be used is an error.
  - In a run, a map by role gives the value for the host's role. Outside one, it gives that of C(default).
options:
  _terms:
    description: The variables' names.
    type: list
    elements: str
    required: true
  host:
    description: Read this host's variables in place of the current one's.
    type: str
"""

EXAMPLES = """
become: "{{ lookup('upstep.openstack.setting', 'upstep_become') }}"
"""

RETURN = """
_raw:
  description: The values.
  type: raw
"""

from collections.abc import Mapping
from typing import Any

from ansible.errors import AnsibleError
from ansible.plugins.lookup import LookupBase

from ..module_utils._base.errors import UpstepError
from ..module_utils._base.secrets import mask
from ..module_utils._model.settings import TABLE
from ..module_utils._rollout.variables import Variables
from ..plugin_utils._ansible import controller
from ..plugin_utils._ansible.templating import templater


class LookupModule(LookupBase):
    def run(self, terms: list[str], variables: Mapping[str, Any], host: str = "") -> list[Any]:
        if unknown := [name for name in terms if name not in TABLE]:
            raise AnsibleError(f"Upstep has no variable {unknown[0]}.")
        own = Variables(variables, templater(self._templar))
        own = own.of_host(host) if host else own
        wanted = [TABLE[name] for name in terms]
        try:
            role = None
            if any(setting.by_role or setting.scope != "host" for setting in wanted) and controller.has_run():
                run = controller.current_run().settings
                own, role = own.agreeing(run.agreed), run.hosts.get(own.host)
            return [own.read(setting, role=role) for setting in wanted]
        except UpstepError as error:
            raise AnsibleError(mask(str(error))) from None
