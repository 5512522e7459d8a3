heat_template_version: rocky

description: Nova's compute service, pinned so that it can talk to computes that are not yet upgraded.

parameters:
  UpgradeLevelNovaCompute:
    type: string
    description: The newest compute RPC version to send. With auto, that of the oldest compute.
    default: auto

outputs:
  role_data:
    description: Role data for nova-compute.
    value:
      service_name: nova_compute
      upgrade_tasks:
        - name: Stop nova-compute
          when: step|int == 1
          ansible.builtin.service:
            name: openstack-nova-compute
            state: stopped

        - name: Pin compute RPC on the compute
          when: step|int == 3
          community.general.ini_file:
            path: /etc/nova/nova.conf
            section: upgrade_levels
            option: compute
            value: {get_param: UpgradeLevelNovaCompute}
            create: false

        - name: Start nova-compute
          when: step|int == 5
          ansible.builtin.service:
            name: openstack-nova-compute
            state: started

      update_tasks:
        - name: Restart nova-compute
          when: step|int == 5
          ansible.builtin.service:
            name: openstack-nova-compute
            state: restarted
