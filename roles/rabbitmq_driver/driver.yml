---
services: [rabbitmq, oslo_messaging_rpc, oslo_messaging_notify]
order: 20
guards: []
data_versions: |
  cd /var/lib/rabbitmq/mnesia && [ -e "$(echo */schema_version)" ] &&
    printf "RabbitMQ's schema or feature flags\t%s\n" "$(cat ./*/schema_version ./*-feature_flags | grep -o '[a-z_0-9]*' | sort | cksum)"
