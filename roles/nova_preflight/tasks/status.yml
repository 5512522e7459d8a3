---
- name: Run nova-status where nova has it, from Ocata on
  when: __nova_preflight_nova.release | split('.') | first | int >= 15
  block:
    - name: Run nova-status upgrade check
      ansible.builtin.command:
        argv: "{{ __nova_preflight_nova.prefix + [nova_preflight_status, 'upgrade', 'check'] }}"
      delegate_to: "{{ __nova_preflight_on }}"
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
