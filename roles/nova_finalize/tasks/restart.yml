---
# A restart, since SIGHUP leaves the conductor and the API on the old RPC version.
- name: Restart this host's nova-{{ __nova_finalize_kind }}
  vars:
    __nova_finalize_restart: "{{ __nova_finalize_host.restarts[__nova_finalize_kind] }}"
    __nova_finalize_units: "{{ __nova_finalize_restart.units | reject('search', ':') | list }}"
    __nova_finalize_drains: "{{ __nova_finalize_host.real and __nova_finalize_kind == 'compute' and not ansible_check_mode }}"
  block:
    - name: Run upstep_before_host_tasks
      ansible.builtin.include_tasks: "{{ __nova_finalize_hook }}"
      loop: "{{ [__nova_finalize_restart.before] | select | list }}"
      loop_control:
        loop_var: __nova_finalize_hook

    # Its servers run on through the restart, so it is enough that no new one is sent here.
    - name: Drain the compute
      ansible.builtin.include_role:
        name: upstep.openstack.nova_drain
      vars:
        nova_drain_reason: "{{ __nova_finalize_decided.id }}"
        nova_drain_migrate: false
      when: __nova_finalize_drains | bool

    - name: Restart the units
      ansible.builtin.include_role:
        name: upstep.openstack.services
      vars:
        services_names: "{{ __nova_finalize_units }}"
        services_state: restarted

    - name: Restart the containers that run under no unit # noqa: jinja[invalid] (the lookup answers only in a run)
      ansible.builtin.command:
        argv: "{{ ['sh', '-s', '--'] + item.split(':') + [lookup('upstep.openstack.schedule', 'checks').settle | string] }}"
        stdin: "{{ lookup('ansible.builtin.file', role_path ~ '/files/restart.sh') }}"
        expand_argument_vars: false
      loop: "{{ __nova_finalize_restart.units | difference(__nova_finalize_units) }}"
      changed_when: true

    - name: Hold the host to the health gate # noqa: jinja[invalid] (the lookup answers only in a run)
      ansible.builtin.include_role:
        name: upstep.openstack.health
      vars:
        __nova_finalize_health: "{{ lookup('upstep.openstack.schedule', 'checks') }}"
        health_units: "{{ __nova_finalize_units }}"
        health_settle: "{{ __nova_finalize_health.settle }}"
        health_ports: "{{ __nova_finalize_health.ports }}"
        health_urls: "{{ __nova_finalize_health.urls }}"
        health_commands: "{{ __nova_finalize_health.commands }}"
        health_timeout: "{{ __nova_finalize_health.timeout }}"

    - name: Wait until nova reports the service up
      ansible.builtin.include_role:
        name: upstep.openstack.nova_health
      vars:
        nova_health_binaries: ["nova-{{ __nova_finalize_kind }}"]
      when: __nova_finalize_host.real and __nova_finalize_kind != 'api'

    - name: Verify that the pin is gone
      upstep.openstack.nova:
        operation: check_unpinned
        units: "{{ __nova_finalize_restart.units }}"
        real: "{{ __nova_finalize_host.real }}"
      when: not ansible_check_mode

    - name: Restore the compute service
      ansible.builtin.include_role:
        name: upstep.openstack.nova_drain
      vars:
        nova_drain_state: restored
      when: __nova_finalize_drains | bool

    - name: Run upstep_after_host_tasks
      ansible.builtin.include_tasks: "{{ __nova_finalize_hook }}"
      loop: "{{ [__nova_finalize_restart.after] | select | list }}"
      loop_control:
        loop_var: __nova_finalize_hook

    - name: Record the restart
      ansible.builtin.import_tasks: record.yml
      vars:
        __nova_finalize_pending: "{{ __nova_finalize_restart.pending_after }}"
