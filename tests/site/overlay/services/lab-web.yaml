---
heat_template_version: rocky

description: >
  A web server in a container, which serves the month of its package, of its configuration and of its image.
  Each part of an update adds a line to /var/log/lab-web.

parameters:
  LabMonth: {type: string}
  ContainerLabWebImage: {type: string}
  ContainerLabWebConfigImage: {type: string}
  DefaultPasswords: {type: json, default: {}}
  EndpointMap: {type: json, default: {}}
  RoleName: {type: string, default: ""}
  RoleParameters: {type: json, default: {}}
  ServiceData: {type: json, default: {}}
  ServiceNetMap: {type: json, default: {}}

outputs:
  role_data:
    value:
      service_name: lab_web
      config_settings:
        lab_web::config::month: {get_param: LabMonth}
      puppet_config:
        config_volume: lab_web
        step_config: include lab_web::config
        config_image: {get_param: ContainerLabWebConfigImage}
        volumes: [/usr:/usr:ro]
      container_config_scripts:
        lab-log.sh:
          mode: "0700"
          content:
            str_replace:
              params: {MONTH: {get_param: LabMonth}}
              template: |
                #!/bin/sh
                echo "MONTH $*" >>/var/log/lab-web
      docker_config:
        step_3:
          lab_web:
            image: {get_param: ContainerLabWebImage}
            command: [/bin/serve]
            healthcheck: {test: /bin/healthcheck}
            net: host
            restart: always
            stop_grace_period: 1
            volumes:
              - /var/lib/config-data/puppet-generated/lab_web/etc/lab-web:/www/config:ro
              - /usr/share/lab-web:/www/package:ro
      update_tasks:
        - name: Log the update with this month's script
          when: step|int == 1
          command: /var/lib/container-config-scripts/lab-log.sh update {{ step }}
        - name: Check for a fault
          when: step|int == 1
          command: test ! -e /run/lab-fault
        - name: Stop the web server
          when: step|int == 2
          systemd: {name: tripleo_lab_web, state: stopped}
      host_prep_tasks:
        - name: Log the host's preparation
          command: /var/lib/container-config-scripts/lab-log.sh host-prep
      post_update_tasks:
        - name: Log the end of the update
          when: step|int == 1
          command: /var/lib/container-config-scripts/lab-log.sh post-update {{ step }}
        - name: Prune the unused images, as TripleO does
          when: step|int == 3
          command: podman image prune --all --force
