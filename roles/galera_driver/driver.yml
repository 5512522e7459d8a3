---
services: [mysql, mariadb, galera]
order: 30
guards: []
