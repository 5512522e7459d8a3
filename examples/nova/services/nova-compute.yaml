heat_template_version: queens

description: nova-compute. Like TripleO's own template, it writes the pin itself.

parameters:
  UpgradeLevelNovaCompute:
    description: The compute RPC pin, auto or a release's name.
    type: string
    default: auto

resources:
  NovaBase:
    type: ./nova-base.yaml

outputs:
  role_data:
    value:
      service_name: nova_compute
      upgrade_tasks:
        list_concat:
          - - name: Stop nova-compute
              when: step|int == 1
              service:
                name: openstack-nova-compute
                state: stopped
            - name: Pin the compute RPC version
              when: step|int == 3
              ini_file:
                path: /etc/nova/nova.conf
                section: upgrade_levels
                option: compute
                value: {get_param: UpgradeLevelNovaCompute}
          - get_attr: [NovaBase, role_data, upgrade_tasks]
