---
- name: Pin both layouts
  hosts: all
  gather_facts: false
  roles: [upstep.openstack.nova_upgrade_levels]

# The values are text, as a survey gives them.
- name: Run the other roles
  hosts: upstep-roles-packaged
  gather_facts: false
  roles:
    - role: upstep.openstack.nova_upgrade_levels
      nova_upgrade_levels_options: "conductor: any"
      nova_upgrade_levels_state: absent
    - role: upstep.openstack.services
      services_names: to-stop
      services_state: stopped
    - role: upstep.openstack.services
      services_names: to-start, web
    - role: upstep.openstack.package_update
      package_update_identifier: "2026/1"
    - role: upstep.openstack.health
      health_units: to-start, web
      health_settle: "1"
      health_ports: 8080, localhost:8080
      health_urls: http://127.0.0.1:8080/
      health_commands: |
        [ -e /run/second-try ] || { touch /run/second-try; false; }
        a=1,2; [ "$a" = 1,2 ]
