---
# In check mode nothing was started, so there is nothing to judge.
- name: Check the host's health
  when: not ansible_check_mode
  block:
    - name: Check that the units stay up
      ansible.builtin.command:
        argv: >-
          {{ ['sh', '-s', '--', health_settle | int | string, __health_timeout | string] + __health_units }}
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/units.sh') }}"
        expand_argument_vars: false
      changed_when: false
      when: __health_units | length > 0

    - name: Wait for the ports
      ansible.builtin.wait_for:
        host: "{{ item.rpartition(':')[0].strip('[]') or '127.0.0.1' }}"
        port: "{{ item.rpartition(':')[2] }}"
        timeout: "{{ __health_timeout }}"
      loop: "{{ health_ports | upstep.openstack.listed }}"

    # A count of retries would not bound the time: each try may hang.
    - name: Set the deadline for the URLs
      ansible.builtin.set_fact:
        __health_deadline: "{{ now().timestamp() + __health_timeout | int }}"
      when: health_urls | upstep.openstack.listed | length > 0

    - name: Wait for the URLs
      ansible.builtin.uri:
        url: "{{ item }}"
        # The root of an OpenStack API lists its versions with 300.
        status_code: [200, 204, 300]
        timeout: "{{ [__health_timeout | int, 30] | min }}"
      register: __health_answer
      until: __health_answer is success or now().timestamp() > __health_deadline | float
      retries: "{{ __health_timeout }}"
      delay: 1
      loop: "{{ health_urls | upstep.openstack.listed(commas=false) }}"

    - name: Wait for the commands to pass
      ansible.builtin.command:
        argv: [sh, -s, --, "{{ __health_timeout | string }}", "{{ item }}"]
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/command.sh') }}"
        expand_argument_vars: false
      changed_when: false
      loop: "{{ health_commands | upstep.openstack.listed(commas=false) }}"
