heat_template_version: rocky

description: The package update of every role.

parameters:
  UpdatedPackage:
    description: The package to update.
    type: string

outputs:
  role_data:
    value:
      service_name: packages
      update_tasks:
        - name: Update the packages
          when: step|int == 3
          shell:
            str_replace:
              template: apt-get -qq update && apt-get -qq install PACKAGE
              params:
                PACKAGE: {get_param: UpdatedPackage}
