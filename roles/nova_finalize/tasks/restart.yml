---
# A restart, since SIGHUP leaves the conductor and the API on the old RPC version.
- name: Restart this host's nova-{{ nova_finalize_kind }}
  become: "{{ __nova_finalize_become }}"
  vars:
    __nova_finalize_wave: "{{ __nova_finalize_host.waves[nova_finalize_kind] }}"
  block:
    - name: Run upstep_before_host_tasks
      ansible.builtin.include_tasks: "{{ __nova_finalize_wave.before }}"
      when: __nova_finalize_wave.before != ''

    - name: Restart the units
      ansible.builtin.include_role:
        name: upstep.openstack.services
      vars:
        services_names: "{{ __nova_finalize_wave.units }}"
        services_state: restarted

    - name: Hold the host to the health gate
      ansible.builtin.include_role:
        name: upstep.openstack.health
      vars:
        health_units: "{{ __nova_finalize_wave.units }}"
        health_settle: "{{ __nova_finalize_host.health.settle }}"
        health_ports: "{{ __nova_finalize_host.health.ports }}"
        health_urls: "{{ __nova_finalize_host.health.urls }}"
        health_commands: "{{ __nova_finalize_host.health.commands }}"
        health_timeout: "{{ __nova_finalize_host.health.timeout }}"

    - name: Wait until nova reports the service up
      ansible.builtin.include_role:
        name: upstep.openstack.nova_health
      vars:
        nova_health_binaries: ["nova-{{ nova_finalize_kind }}"]
      when: __nova_finalize_options.real and nova_finalize_kind != 'api'

    - name: Run upstep_after_host_tasks
      ansible.builtin.include_tasks: "{{ __nova_finalize_wave.after }}"
      when: __nova_finalize_wave.after != ''

    - name: Record the restart
      ansible.builtin.import_tasks: record.yml
      vars:
        __nova_finalize_pending: "{{ __nova_finalize_wave.pending_after }}"
  rescue:
    - name: Describe the failure
      upstep.openstack.nova_finalize:
        operation: failed
        step: finalize {{ nova_finalize_kind }}
      register: __nova_finalize_failed

    - name: Run upstep_on_failure_tasks
      ansible.builtin.include_tasks: "{{ __nova_finalize_host.on_failure }}"
      vars:
        upstep_failure: "{{ __nova_finalize_failed.failure }}"
      when: __nova_finalize_host.on_failure != ''

    - name: Restart nothing more
      ansible.builtin.fail:
        msg: >-
          '{{ __nova_finalize_failed.failure.task }}' failed: {{ __nova_finalize_failed.failure.message }}
          Fix: Mend the host and run finalize again. It goes on from this restart.
