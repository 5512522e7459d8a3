---
# The schedule writes this file for each turn: each stage's task file, its record in the journal, and a rescue.
- name: Take the turn # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.include_tasks: "{{ lookup('upstep.openstack.schedule', 'turn') }}"
  tags: [always]
