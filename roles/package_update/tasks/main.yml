---
- name: See whether this update has run
  ansible.builtin.stat:
    path: "{{ __package_update_marker }}"
    get_attributes: false
    get_checksum: false
    get_mime: false
  register: __package_update_done
  when: __package_update_identifier != ''

- name: Update once
  ansible.builtin.include_tasks: update.yml
  when: __package_update_done is not skipped and not __package_update_done.stat.exists
