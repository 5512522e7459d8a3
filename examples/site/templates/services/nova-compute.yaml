heat_template_version: rocky

description: nova-compute stops for the update. As in TripleO, no task starts it again.

outputs:
  role_data:
    value:
      service_name: nova_compute
      update_tasks:
        - name: Stop nova-compute
          when: step|int == 2
          service:
            name: openstack-nova-compute
            state: stopped
