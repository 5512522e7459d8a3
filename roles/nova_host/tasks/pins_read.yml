---
- name: Read the pin in the files that nova's processes have read
  ansible.builtin.command:
    argv: "{{ ['sh', '-s', '--'] + __nova_host_asked | default(nova_host_facts.units) | list }}"
    stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/pins_read.sh') }}"
    expand_argument_vars: false
  register: __nova_host_pins_read
  changed_when: false
