heat_template_version: rocky

description: >
  Nova's conductor and API. The API stops first and starts last, so that it never takes a request
  that nothing could serve.

parameters:
  UpgradeLevelNovaCompute:
    type: string
    description: The newest compute RPC version to send. With auto, that of the oldest compute.
    default: auto

outputs:
  role_data:
    description: Role data for nova's control services.
    value:
      service_name: nova_controller
      upgrade_tasks:
        - name: Stop nova-api, then nova-conductor
          when: step|int == 1
          ansible.builtin.service:
            name: "{{ item }}"
            state: stopped
          loop: [openstack-nova-api, openstack-nova-conductor]

        - name: Pin compute RPC on the controller
          when: step|int == 3
          community.general.ini_file:
            path: /etc/nova/nova.conf
            section: upgrade_levels
            option: compute
            value: {get_param: UpgradeLevelNovaCompute}
            create: false

        - name: Start nova-conductor, then nova-api
          when: step|int == 5
          ansible.builtin.service:
            name: "{{ item }}"
            state: started
          loop: [openstack-nova-conductor, openstack-nova-api]
