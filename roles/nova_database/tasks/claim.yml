---
- name: Read the step's record, or write this host's claim
  ansible.builtin.command:
    argv: "{{ ['sh', '-s', '--', __nova_database_path, __nova_database_claim | to_json] }}"
    stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/claim.sh') }}"
    expand_argument_vars: false
  delegate_to: "{{ nova_database_record_host }}"
  register: __nova_database_record
  changed_when: false

- name: Check the step's record
  upstep.openstack.nova_check:
    check: database_record
    facts:
      record: "{{ __nova_database_record.stdout | from_json }}"
      place: "{{ __nova_database_path }} on {{ nova_database_record_host }}"
      expect_done: "{{ __nova_database_expect_done }}"
