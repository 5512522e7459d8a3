"""The `upgrade_playbook` module."""

from __future__ import annotations

DOCUMENTATION = r"""
module: upgrade_playbook
short_description: Render upgrade playbooks from Heat service templates
version_added: 0.1.0
author: The Upstep maintainers
description:
  - Writes a playbook for each workflow, such as C(upgrade.yml), with the task files that it uses, as
    C(upstep render) does.
  - Equal input gives identical bytes. A failure leaves the previous output whole.
  - It never deletes or overwrites a file that it did not write, or that was edited since.
  - An error finding fails the task, unless its rule is in O(accept).
extends_documentation_fragment:
  - upstep.openstack.source
options:
  dest:
    description: The folder to write to. It is created if need be.
    type: path
    required: true
  vault:
    description:
      - Leave the values of hidden parameters out. Supply each as the variable C(upstep_secret_NAME).
      - Otherwise a file that holds one has mode 0600.
    type: bool
    default: false
attributes:
  diff_mode:
    description: Shows what changed, in diff mode.
    support: full
    details: Of a file that holds a hidden value, only the name is shown.
seealso:
  - module: upstep.openstack.upgrade_tasks_info
"""

EXAMPLES = r"""
- name: Render the playbooks of a whole cloud
  upstep.openstack.upgrade_playbook:
    templates: [/usr/share/openstack-tripleo-heat-templates]
    environments: [site/environment.yaml]
    roles_file: site/roles_data.yaml
    dest: rendered
    vault: true
  delegate_to: localhost
  vars:
    ansible_python_interpreter: "{{ ansible_playbook_python }}"
"""

RETURN = r"""
playbooks:
  description: The path of each workflow's playbook.
  returned: unless the input cannot be used
  type: dict
  sample: {upgrade: rendered/upgrade.yml}
changed_files:
  description: The files that were written or removed, relative to O(dest).
  returned: unless the input cannot be used
  type: list
  elements: str
findings:
  description: What C(upstep lint) finds. Each has C(rule), C(severity), C(file), C(line), C(message)
    and C(fix).
  returned: unless the input cannot be used
  type: list
  elements: dict
"""

from pathlib import Path
from typing import Any

from ..module_utils._compile.module import TemplateModule
from ..module_utils._compile.rendering import render
from ..module_utils._compile.request import compile_request
from ..module_utils._emit.writing import LEDGER, Change
from ..module_utils._views.document import plan_document


def difference(dest: Path, change: Change) -> dict[str, str]:
    path = str(dest / change.name)
    if any(file and file.private for file in (change.before, change.after)):
        return {"prepared": f"{path} holds a hidden value, so its changes are not shown."}
    before, after = (file.text if file else "" for file in (change.before, change.after))
    return {"before": before, "after": after, "before_header": path, "after_header": path}


def main() -> None:
    module = TemplateModule(dest={"type": "path", "required": True}, vault={"type": "bool", "default": False})

    def write(options: dict[str, Any]) -> dict[str, Any]:
        dest, compilation = Path(options["dest"]), compile_request(options)
        rendering = render(compilation, dest, vault=options["vault"], dry_run=module.check_mode)
        changes = [change for change in rendering.changes if change.name != LEDGER]
        result: dict[str, Any] = {
            "changed": bool(rendering.changes),
            "playbooks": {name: str(path) for name, path in rendering.playbooks.items()},
            "changed_files": [change.name for change in changes],
            "findings": plan_document(compilation.plan, compilation.findings)["findings"],
        }
        if module._diff:
            result["diff"] = [difference(dest, change) for change in changes]
        if rendering.errors:
            closing = (
                f"Not rendered: {', '.join(rendering.refused)}. Correct the errors, or add a rule to accept."
            )
            result["msg"] = "\n".join([*map(str, rendering.errors), closing])
        return result

    module.answer(write)


if __name__ == "__main__":
    main()
