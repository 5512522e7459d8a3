heat_template_version: queens

description: nova-scheduler. Upstep starts it again once the pin is set and the databases are synced.

resources:
  NovaBase:
    type: ./nova-base.yaml

outputs:
  role_data:
    value:
      service_name: nova_scheduler
      upgrade_tasks:
        list_concat:
          - - name: Stop nova-scheduler
              when: step|int == 1
              service:
                name: openstack-nova-scheduler
                state: stopped
          - get_attr: [NovaBase, role_data, upgrade_tasks]
