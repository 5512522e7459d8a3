---
- name: Check the nova that runs, since converge may have changed its code or its pin
  ansible.builtin.import_tasks: installed.yml
  vars:
    __nova_preflight_started: true

# Not before the start: it needs placement, which often shares a host and a web server with nova.
- name: Run the new nova's own upgrade check
  ansible.builtin.include_tasks: status.yml
  vars:
    __nova_preflight_on: "{{ inventory_hostname }}"
    __nova_preflight_nova: "{{ nova_host_facts.code | combine(nova_host_facts) }}"
  when: nova_host_facts.kinds != ['compute'] and nova_host_facts.code.api_database
