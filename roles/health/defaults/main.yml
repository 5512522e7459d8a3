---
health_units: []
health_settle: 5
health_ports: []
health_urls: []
health_commands: []
health_timeout: 120
