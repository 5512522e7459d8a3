---
heat_template_version: rocky

description: >
  Runs Puppet on the host in each deploy step. TripleO leaves out the step_config of a service with containers.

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
      service_name: lab_host
      config_settings:
        lab_web::host::month: {get_param: LabMonth}
      step_config: include lab_web::host
