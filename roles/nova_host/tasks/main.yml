---
- name: Look for nova's units and containers
  ansible.builtin.command:
    argv: "{{ ['sh', '-s', '--', nova_host_api_unit] | select | list }}"
    stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/services.sh') }}"
    expand_argument_vars: false
  register: __nova_host_units
  changed_when: false
  check_mode: false

- name: Describe nova on this host
  vars:
    __nova_host_found: >-
      {{ __nova_host_units.stdout
         | upstep.openstack.nova_describe_host(
             nova_host_services | upstep.openstack.listed, nova_host_exec, nova_host_api_unit) }}
    __nova_host_python: >-
      {{ __nova_host_found.prefix
         + ([nova_host_python, '-'] if nova_host_python else ['sh', '-c', __nova_host_shebang, nova_host_manage]) }}
  block:
    - name: Ask the installed nova about itself
      ansible.builtin.command:
        argv: "{{ __nova_host_python }}"
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/probe.py') }}"
        chdir: /
        expand_argument_vars: false
      register: __nova_host_probed
      changed_when: false
      failed_when: false
      check_mode: false
      when: nova_host_probe | bool and __nova_host_found.kinds | length > 0

    - name: Keep the description
      ansible.builtin.set_fact:
        nova_host_facts: >-
          {{ __nova_host_found | combine({'code': __nova_host_code, 'names': __nova_host_names, 'python': __nova_host_python}) }}
      vars:
        __nova_host_code: >-
          {{ nova_host_facts.code | default({'error': 'not asked'}) if __nova_host_probed is skipped
             else __nova_host_probed | upstep.openstack.nova_read_probe }}
        __nova_host_names: >-
          {{ [nova_host_name] if nova_host_name
             else [__nova_host_code.host] if 'host' in __nova_host_code
             else nova_host_facts.names if nova_host_facts is defined
             else [ansible_facts.fqdn | default(''), ansible_facts.nodename | default(''), inventory_hostname]
                  | select | unique | list }}
