---
nova_upgrade_levels_options:
  compute: auto
nova_upgrade_levels_state: present
nova_upgrade_levels_paths: []
nova_upgrade_levels_hiera: /etc/puppet/hieradata/service_configs.json
