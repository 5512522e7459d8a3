---
- name: Find the package manager
  ansible.builtin.setup:
    gather_subset: ["!all", "!min", pkg_mgr]
  when: ansible_facts.pkg_mgr is not defined

- name: Update packages with apt
  ansible.builtin.apt:
    name: "{{ __package_update_packages }}"
    state: latest
    only_upgrade: true
    update_cache: "{{ not ansible_check_mode }}"
  when: ansible_facts.pkg_mgr == 'apt'

- name: Update packages with yum or dnf
  ansible.builtin.package:
    name: "{{ __package_update_packages }}"
    state: latest
    update_only: true
    update_cache: "{{ not ansible_check_mode }}"
  when: ansible_facts.pkg_mgr != 'apt'

- name: Create the state folder
  ansible.builtin.file:
    path: "{{ __package_update_marker | dirname }}"
    state: directory
    mode: "0700"

- name: Mark the update as done
  ansible.builtin.copy:
    dest: "{{ __package_update_marker }}"
    content: "{{ {'version': 1, 'identifier': __package_update_identifier | string} | to_nice_json }}"
    mode: "0600"
