---
- name: Start the units that the plan stopped and nothing has started # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.import_role:
    name: upstep.openstack.services
    rolespec_validate: false
  vars:
    services_names: "{{ lookup('upstep.openstack.schedule', 'checks').stopped }}"
    services_state: started
