---
all:
  vars:
    lab_connection: ssh
  hosts:
    upstep-roles-packaged:
      lab_package: true
      lab_units:
        - to-stop
        - name: to-start
          started: false
        - name: web
          command: /usr/bin/python3 -m http.server 8080 --directory /srv
      lab_files:
        /srv/nova.conf: |
          [DEFAULT]
          transport_url = rabbit://nova:not-for-logs@localhost

          [upgrade_levels]
          # Compute RPC API version cap.
          #compute = <None>
          conductor=pike

          [pci]
          alias = one
          alias = two
    upstep-roles-containerised:
      # The last core that manages such hosts is tested against one. Not the other host: apt needs Python 3.
      lab_python27: >-
        {{ ansible_version.full is version('2.17', '<') and (inventory_dir ~ '/../../.venvs/python27') is exists }}
      lab_files:
        /var/lib/config-data/puppet-generated/nova/etc/nova/nova.conf: |
          [DEFAULT]
        /var/lib/config-data/puppet-generated/nova_libvirt/etc/nova/nova.conf: |
          [upgrade_levels]
          compute=train
      lab_units:
        # These two last until the health role has seen them up and sleeps, however slow the machine is.
        - name: dies
          command: &until_watched /bin/sh -c 'until pgrep -fx "sleep 3"; do sleep 0.2; done'
        - name: flaps
          command: *until_watched
          extra: Restart=always
        - steady
