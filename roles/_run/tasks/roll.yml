---
# One of this role's files, or the entries of turn.yml that are due. A host that is not admitted gets none.
- name: Take the turn # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.include_tasks: "{{ lookup('upstep.openstack.schedule', 'turn') }}"
  tags: [always]
