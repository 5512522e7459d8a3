heat_template_version: queens

description: nova-compute, under podman. As in TripleO from Stein on, no task writes the pin, and converge starts it.

outputs:
  role_data:
    value:
      service_name: nova_compute
      upgrade_tasks:
        - name: Stop nova-compute
          when: step|int == 1
          service:
            name: tripleo_nova_compute
            state: stopped
