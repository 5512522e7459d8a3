---
# The file holds passwords.
- name: Read Puppet's data
  ansible.builtin.slurp:
    src: "{{ nova_upgrade_levels_hiera }}"
  register: __nova_upgrade_levels_data
  no_log: true

- name: Have the upgrade levels in Puppet's data {{ nova_upgrade_levels_state }}
  vars:
    __nova_upgrade_levels_old: "{{ __nova_upgrade_levels_data.content | b64decode | from_json }}"
    __nova_upgrade_levels_keys: "{{ __nova_upgrade_levels_options | map('regex_replace', '^', 'nova::upgrade_level_') | list }}"
    __nova_upgrade_levels_values: "{{ __nova_upgrade_levels_options.values() | map('default', '', true) | map('string') | list }}"
    __nova_upgrade_levels_new: >-
      {{ __nova_upgrade_levels_old | combine(dict(__nova_upgrade_levels_keys | zip(__nova_upgrade_levels_values)))
         if nova_upgrade_levels_state == 'present'
         else __nova_upgrade_levels_old | dict2items | rejectattr('key', 'in', __nova_upgrade_levels_keys) | items2dict }}
  ansible.builtin.copy:
    dest: "{{ nova_upgrade_levels_hiera }}"
    content: "{{ __nova_upgrade_levels_new | to_nice_json(sort_keys=false) }}"
    mode: "{{ __nova_upgrade_levels_hiera.stat.mode }}"
    follow: true
  when: __nova_upgrade_levels_new != __nova_upgrade_levels_old
  no_log: true
  diff: false
