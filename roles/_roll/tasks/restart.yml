---
- name: Find the units that the plan stopped and nothing has started
  upstep.openstack.host_journal:
    operation: stopped_units
  register: __upstep_stopped

- name: Start them
  ansible.builtin.include_role:
    name: upstep.openstack.services
  vars:
    services_names: "{{ __upstep_stopped.units }}"
    services_state: started
  when: __upstep_stopped.units | length > 0
