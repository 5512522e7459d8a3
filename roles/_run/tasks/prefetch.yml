---
- name: Prefetch
  become: "{{ __upstep_become }}"
  block:
    - name: Check the disks, and list the packages
      upstep.openstack.host_journal:
        operation: before_downloads
      register: __upstep_wanted
      tags: [always]

    - name: Find the package manager
      ansible.builtin.setup:
        gather_subset: ["!all", "!min", pkg_mgr]
      when: __upstep_wanted.packages | length > 0 and ansible_facts.pkg_mgr is not defined
      tags: [always]

    # The next task judges the failures, of which some are only notes.
    - name: Download the packages
      ansible.builtin.package:
        name: "{{ __upstep_call.name }}"
        state: "{{ __upstep_call.state }}"
        exclude: "{{ __upstep_call.exclude }}"
        update_only: "{{ __upstep_call.update_only }}"
        update_cache: true
        download_only: true
      loop: "{{ __upstep_wanted.packages }}"
      loop_control:
        loop_var: __upstep_call
        label: "{{ __upstep_call.name | join(', ') }}"
      when: ansible_facts.pkg_mgr in ['dnf', 'dnf5', 'yum']
      register: __upstep_downloaded
      ignore_errors: true
      tags: [always]

    - name: Pull the images, and check the disks again
      upstep.openstack.host_journal:
        operation: after_downloads
      tags: [always]

    - name: Run the drivers' downloads
      ansible.builtin.include_role:
        name: "{{ __upstep_driver }}"
        tasks_from: prefetch
      loop: "{{ __upstep_wanted.drivers }}"
      loop_control:
        loop_var: __upstep_driver
  rescue:
    - name: Note what is wrong
      upstep.openstack.host_journal:
        operation: survey
        failed: true
      tags: [always]
