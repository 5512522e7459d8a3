---
services: [rabbitmq, oslo_messaging_rpc, oslo_messaging_notify]
order: 20
guards: []
