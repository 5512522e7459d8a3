---
# The external tasks run on the undercloud, and read the overcloud's facts and variables from there.
- name: Gather facts
  ansible.builtin.setup:
    gather_subset: "{{ upstep_gather_subset | default('all', true) | upstep.openstack.listed }}"
  become: "{{ __upstep_become }}"
  ignore_unreachable: true
  tags: [always]

- name: Load the config-download folder's variables # noqa: jinja[invalid] (the lookup answers only in a run)
  ansible.builtin.include_tasks: "{{ lookup('upstep.openstack.schedule', 'setup', 'overcloud') }}"
  tags: [always]
