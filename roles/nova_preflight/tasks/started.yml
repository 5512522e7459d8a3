---
- name: Find the nova that runs, since converge may have changed its code or its pin
  ansible.builtin.import_role:
    name: upstep.openstack.nova_host

- name: Check the running services' pins
  upstep.openstack.nova:
    operation: check_pinned
    wanted: "{{ __nova_preflight_wanted | default([]) }}"

- name: Check the new nova, its pin and the version gap
  upstep.openstack.nova:
    operation: check_installed
    started: true

# Not before the start: it needs placement, which often shares a host and a web server with nova.
- name: Run the new nova's own upgrade check
  upstep.openstack.nova:
    operation: check_status
    release: "{{ nova_host_facts.code.release }}"
    prefix: "{{ nova_host_facts.prefix }}"
  when: nova_host_facts.kinds != ['compute'] and nova_host_facts.code.api_database
  check_mode: false
