heat_template_version: queens

description: A further cell's nova-conductor, under docker. It runs until converge replaces its container.

outputs:
  role_data:
    value:
      service_name: nova_conductor
      upgrade_tasks:
        - name: Check that the cell's conductor runs
          when: step|int == 0
          tags: validation
          shell: docker ps | grep nova_conductor
