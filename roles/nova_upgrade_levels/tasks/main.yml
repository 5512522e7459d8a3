---
- name: Refuse options that are not a mapping
  ansible.builtin.assert:
    that: __nova_upgrade_levels_options is mapping
    fail_msg: "nova_upgrade_levels_options must be a mapping, such as 'compute: auto'."
    quiet: true

- name: Find nova.conf
  ansible.builtin.command:
    argv: "{{ ['sh', '-s', '--'] + nova_upgrade_levels_paths | upstep.openstack.listed }}"
    stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/find.sh') }}"
    expand_argument_vars: false
  register: __nova_upgrade_levels_found
  changed_when: false
  check_mode: false

- name: Read nova.conf
  ansible.builtin.slurp:
    src: "{{ item }}"
  loop: "{{ __nova_upgrade_levels_found.stdout_lines | unique }}"
  register: __nova_upgrade_levels_confs
  no_log: true

- name: Read the pin record, if there is one
  ansible.builtin.command:
    argv: [sh, -c, '[ ! -e "$0" ] || cat -- "$0"', "{{ __nova_upgrade_levels_record }}"]
    expand_argument_vars: false
  register: __nova_upgrade_levels_stored
  changed_when: false
  check_mode: false

- name: Read the levels that nova.conf has now
  upstep.openstack.nova:
    operation: record_pins
    options: "{{ __nova_upgrade_levels_options | list }}"
  register: __nova_upgrade_levels_before

- name: Create the state folder
  ansible.builtin.file:
    path: "{{ __nova_upgrade_levels_record | dirname }}"
    state: directory
    mode: "0700"
  when: __nova_upgrade_levels_stored.stdout == ''

# Before the edit, so that a run that dies between the two loses nothing.
- name: Record what was there before
  ansible.builtin.copy:
    dest: "{{ __nova_upgrade_levels_record }}"
    content: "{{ __nova_upgrade_levels_before.record | to_nice_json }}"
    mode: "0600"

- name: Have the upgrade levels {{ nova_upgrade_levels_state }}
  community.general.ini_file: # noqa: risky-file-permissions (the file keeps its mode)
    path: "{{ item.0 }}"
    section: upgrade_levels
    option: "{{ item.1.key }}"
    value: "{{ '' if item.1.value is none else item.1.value | string }}"
    state: "{{ nova_upgrade_levels_state }}"
    create: false
    ignore_spaces: true
    # Otherwise a commented-out "#compute = <None>" is overwritten.
    modify_inactive_option: false
  loop: >-
    {{ __nova_upgrade_levels_found.stdout_lines | unique | product(__nova_upgrade_levels_options | dict2items) | list }}
  loop_control:
    label: "{{ item.0 }}: {{ item.1.key }} = {{ item.1.value }}"
  # The module's diff holds the whole file, passwords and all.
  diff: false

- name: Look for Puppet's data
  ansible.builtin.stat:
    path: "{{ nova_upgrade_levels_hiera }}"
    follow: true
    get_checksum: false
  register: __nova_upgrade_levels_hiera
  when: nova_upgrade_levels_hiera | length > 0

- name: Give Puppet the same levels, since it writes nova.conf afresh
  ansible.builtin.include_tasks: hiera.yml
  when: __nova_upgrade_levels_hiera.stat.exists | default(false)
