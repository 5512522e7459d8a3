---
version: 5
defaults: {datadir: /etc/puppet/hieradata, data_hash: json_data}
hierarchy:
  - {name: service_configs, path: service_configs.json}
