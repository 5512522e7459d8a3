"""Stands in for ansible-pacemaker's module, which no package index has. It gives pcs the same orders."""

import time

from ansible.module_utils.basic import AnsibleModule

module = AnsibleModule({"state": {"choices": ["online", "offline"]}, "check_and_fail": {"type": "bool"}})
wanted = module.params["state"]


def is_so():
    return (module.run_command("pcs cluster status")[0] == 0) == (wanted == "online")


if is_so():
    module.exit_json(changed=False)
if module.params["check_and_fail"]:
    module.fail_json(msg=f"The cluster is not {wanted}.")
module.run_command("pcs cluster start" if wanted == "online" else "pcs cluster stop --force", check_rc=True)
for _ in range(300):
    if is_so():
        module.exit_json(changed=True)
    time.sleep(1)
module.fail_json(msg=f"The cluster did not go {wanted}.")
