---
- name: Run nova-status where nova has it, from Ocata on
  vars:
    __nova_preflight_asked: "{{ __nova_preflight_nova | default(nova_host_facts.code | combine(nova_host_facts)) }}"
  when: __nova_preflight_asked.release | default('15') | split('.') | first | int >= 15
  block:
    - name: Run nova-status upgrade check
      ansible.builtin.command:
        argv: "{{ __nova_preflight_asked.prefix + [nova_preflight_status, 'upgrade', 'check'] }}"
      delegate_to: "{{ __nova_preflight_on | default(inventory_hostname) }}"
      register: __nova_preflight_checked
      changed_when: false
      failed_when: false
      check_mode: false

    - name: Judge nova-status upgrade check
      upstep.openstack.nova_check:
        check: upgrade_check
        facts:
          result: "{{ __nova_preflight_checked }}"
          accept: "{{ nova_preflight_accept_status | bool }}"
