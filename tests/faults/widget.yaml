heat_template_version: rocky

description: Idempotent steps that stop two units and leave their start to Upstep. Step 3 needs step 0's result.

outputs:
  role_data:
    value:
      service_name: widget
      upgrade_tasks:
        - name: Probe
          when: step|int == 0
          shell: sh /srv/step 0 && systemctl is-active widgetd
          register: widget_before

        - name: Stop
          when: step|int == 1
          systemd:
            name: "{{ item }}"
            state: stopped
          loop: [widgetd, dormant]

        - name: Settle
          when: step|int == 1
          command: sh /srv/step 1

        - name: Install
          when: step|int == 2
          shell: sh /srv/step 2 && echo 2.0 >/srv/state/version

        - name: Configure
          when: step|int == 3
          shell: sh /srv/step 3 && echo was {{ widget_before.stdout }} >/srv/state/configuration
