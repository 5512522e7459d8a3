---
heat_template_version: rocky

description: >
  Stands in for the image upload, OVN's update and the online migrations. Each adds a line to the first controller's log.

parameters:
  LabMonth: {type: string}
  DefaultPasswords: {type: json, default: {}}
  EndpointMap: {type: json, default: {}}
  RoleName: {type: string, default: ""}
  RoleParameters: {type: json, default: {}}
  ServiceData: {type: json, default: {}}
  ServiceNetMap: {type: json, default: {}}

outputs:
  role_data:
    value:
      service_name: lab_external
      external_update_tasks:
        - &log
          name: Log the migrations
          when: step|int == 1
          tags: online_upgrade
          shell: echo {{ month }} {{ ansible_run_tags | first }} >>/var/log/lab-web
          delegate_to: "{{ groups['Controller'] | first }}"
          vars: {month: {get_param: LabMonth}}
        - {<<: *log, name: Log OVN's update, tags: ovn}
      external_deploy_tasks:
        - {<<: *log, name: Log the image upload, tags: container_image_prepare}
