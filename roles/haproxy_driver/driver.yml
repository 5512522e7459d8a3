---
services: [haproxy]
# Traffic leaves first.
order: 10
guards: []
