"""The Ansible module that both modules for templates build on."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from ansible.module_utils.basic import AnsibleModule

from .._base.errors import UpstepError
from .._base.secrets import MASK, mask
from .._model.settings import OF_REQUEST
from .request import ARGUMENT_SPEC


class TemplateModule(AnsibleModule):
    def __init__(self, **own_options: Mapping[str, Any]) -> None:
        super().__init__(argument_spec={**ARGUMENT_SPEC, **own_options}, supports_check_mode=True)

    def _log_invocation(self) -> None:
        """Only the templates say which parameters are secret. no_log would blank the others in the result."""

    def answer(self, work: Callable[[dict[str, Any]], dict[str, Any]]) -> None:
        """``work`` takes the options and gives the result, which has ``msg`` if it is a failure."""
        options = dict(self.params)
        self.params["parameters"] = dict.fromkeys(options["parameters"] or (), MASK)
        try:
            options |= {each.name: each.read(options[each.name], called=each.name) for each in OF_REQUEST}
            result = work(options)
        except UpstepError as error:
            result = {"msg": mask(str(error))}
        (self.fail_json if "msg" in result else self.exit_json)(**result)
