heat_template_version: queens

description: What every nova service does in an upgrade. Equal tasks of one role run only once.

parameters:
  NovaRelease:
    description: The folder under /opt/nova that holds the new nova.
    type: string

outputs:
  role_data:
    value:
      service_name: nova_base
      upgrade_tasks:
        # Stands in for a package update.
        - name: Switch to the new nova
          when: step|int == 3
          file:
            path: /opt/nova/current
            src: {get_param: NovaRelease}
            state: link
            follow: false
