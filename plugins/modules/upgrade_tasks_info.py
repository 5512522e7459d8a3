"""The `upgrade_tasks_info` module."""

from __future__ import annotations

DOCUMENTATION = r"""
module: upgrade_tasks_info
short_description: Read the upgrade plan from Heat service templates
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Resolves the task lists of TripleO service templates, without Heat, and orders the tasks by step.
  - Gives what C(upstep plan --format json) prints. Findings do not fail the task;
    input that cannot be used does.
  - A parameter that has no value is shown as a placeholder.
extends_documentation_fragment:
  - upstep.openstack.source
options:
  show_secrets:
    description: Return the values of hidden parameters. Set C(no_log) on the task if you do.
    type: bool
    default: false
attributes:
  diff_mode:
    description: Shows what changed, in diff mode.
    support: N/A
    details: It changes nothing.
seealso:
  - module: upstep.openstack.upgrade_playbook
"""

EXAMPLES = r"""
- name: Read the plan of one service
  upstep.openstack.upgrade_tasks_info:
    services: [services/nova-compute.yaml]
    parameters:
      UpgradeLevelNovaCompute: newton
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
  register: info

- name: Stop if it has errors
  ansible.builtin.assert:
    that: info.findings | selectattr('severity', '==', 'error') | list == []
"""

RETURN = r"""
plan:
  description: The plan, in the versioned format that C(upstep plan --format json) prints.
  returned: success
  type: dict
findings:
  description: What C(upstep lint) finds. Each has C(rule), C(severity), C(file), C(line), C(message)
    and C(fix).
  returned: success
  type: list
  elements: dict
"""

from typing import Any

from ..module_utils._base.secrets import mask
from ..module_utils._compile.module import TemplateModule
from ..module_utils._compile.request import compile_request
from ..module_utils._views.document import plan_document


def read_plan(options: dict[str, Any]) -> dict[str, Any]:
    compilation = compile_request(options, placeholders=True)
    show = compilation.secrets.reveal if options["show_secrets"] else mask
    plan = plan_document(compilation.plan, compilation.findings, show=show)
    return {"changed": False, "plan": plan, "findings": plan["findings"]}


def main() -> None:
    TemplateModule(show_secrets={"type": "bool", "default": False, "no_log": False}).answer(read_plan)


if __name__ == "__main__":
    main()
