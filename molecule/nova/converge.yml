---
# The tests take the upgrade on from here, because they interrupt it and look at it half-way.
- name: Upgrade the control hosts
  hosts: localhost
  gather_facts: false
  tasks:
    - name: Run upstep.openstack.upgrade on the example, limited to the control hosts
      ansible.builtin.command:
        argv: ["{{ playbook_dir }}/run-example", upgrade, --limit, "Controller,CellController"]
      changed_when: true
