heat_template_version: rocky

description: A controller leaves its cluster while its packages change.

outputs:
  role_data:
    value:
      service_name: pacemaker
      update_tasks:
        - name: Leave the cluster
          when: step|int == 1
          command: pcs cluster stop

        - name: Rejoin the cluster
          when: step|int == 4
          command: pcs cluster start
