---
# For each lint rule, the upgrade_tasks that break it.
no-step: |
  - {name: Probe, command: widgetctl status}
  - {name: Migrate, tags: step2, command: widgetctl migrate}
misspelt-step-tag: |
  - {name: Migrate, tags: setp2, command: widgetctl migrate}
step-out-of-range: |
  - {name: Resume, tags: step6, command: widgetctl resume}
step-type: |
  - {name: Migrate, when: step > 2, command: widgetctl migrate}
never-true: |
  - when: step|int == 1
    block:
      - {name: Migrate, when: step|int == 2, command: widgetctl migrate}
every-step: |
  - {name: Restart, service: {name: widgetd, state: restarted}}
  - {name: Migrate, when: step|int == 2, command: widgetctl migrate}
mixed-step-styles: |
  - {name: Pause, tags: step1, command: widgetctl pause}
  - {name: Migrate, when: step|int == 2, command: widgetctl migrate}
text-as-condition: |
  - {name: Decide, when: step|int == 1, set_fact: {outdated: "{{ 2 }} < 1"}}
  - {name: Migrate, when: [step|int == 1, outdated], command: widgetctl migrate}
invalid-task: |
  - {name: Migrate, when: step|int == 2}
invalid-jinja: |
  - {name: Migrate, when: step|int = 2, command: widgetctl migrate}
invalid-register: |
  - {name: Probe, when: step|int == 0, command: widgetctl status, register: widget-status}
unknown-module: |
  - {name: Migrate, when: step|int == 2, comand: widgetctl migrate}
module-argument: |
  - {name: Clear, when: step|int == 3, file: {path: /var/cache/widget, state: directory, recursive: true}}
unknown-role: |
  - {name: Migrate, when: step|int == 2, include_role: {name: widget_migration}}
unknown-filter: |
  - {name: Migrate, when: step|int == 2, command: "widgetctl migrate {{ inventory_hostname | lowr }}"}
not-in-ansible: |
  - {name: Disable, when: step|int == 1, pacemaker_resource: {resource: widget, state: disable}}
not-installed: |
  - {name: Disable, when: step|int == 1, acme.widgets.widget: {state: disabled}}
legacy-syntax: |
  - {name: Migrate, when: step|int == 2, command: widgetctl migrate, args: {warn: false}}
read-before-set: |
  - {name: Migrate, when: [step|int == 1, widget.rc == 0], command: widgetctl migrate}
  - {name: Probe, when: step|int == 2, command: widgetctl status, register: widget}
undefined-variable: |
  - {name: Migrate, when: step|int == 2, command: "widgetctl migrate {{ widget_schema }}"}
register-other-step: |
  - {name: Probe, when: step|int == 0, command: widgetctl status, register: widget}
  - {name: Migrate, when: [step|int == 2, widget.rc == 0], command: widgetctl migrate}
result-before-step: |
  - {name: Probe, when: step|int == 2, command: widgetctl status, register: widget}
  - {name: Migrate, when: [widget.rc == 0, step|int == 2], command: widgetctl migrate}
dead-result-check: |
  - {name: Check, when: step|int == 0, command: widget-status check, register: readiness}
  - {name: Warn, when: [step|int == 0, readiness.rc == 1], debug: {msg: There are warnings.}}
joined-text: |
  - {name: Enable, when: step|int == 3, command: "widget-repos {{ repos | join(' ') }}", vars: {repos: current}}
stale-facts: |
  - {name: Upgrade, when: step|int == 3, command: leapp upgrade}
  - {name: Reboot, when: step|int == 4, reboot: }
repeated-key: |
  - when: step|int == 1
    command: widgetctl pause
    command: widgetctl flush
unknown-function: |
  - {name: Tell, when: step|int == 2, debug: {msg: {get_parm: Flavour}}}
unused-replacement: |
  - name: Migrate
    when: step|int == 2
    command: {str_replace: {template: widgetctl migrate TARGET, params: {TAGRET: v2}}}
blank-endpoint: |
  - {name: Ping, when: step|int == 5, uri: {url: {get_param: [EndpointMap, WidgetInternal, uri]}}}
missing-parameter: |
  - {name: Tell, when: step|int == 2, debug: {msg: {get_param: Flavour}}}
missing-handler: |
  - {name: Configure, when: step|int == 3, command: widgetctl configure, notify: restart widget}
ends-play: |
  - {name: Nothing more to do, when: step|int == 2, meta: end_host}
drops-connection: |
  - {name: Boot the new kernel, when: step|int == 4, command: shutdown -r now}
updates-ansible: |
  - {name: Update the tools, when: step|int == 0, package: {name: ansible-core, state: latest}}
background-job: |
  - {name: Migrate, when: step|int == 4, command: widgetctl migrate, async: 600, poll: 0}
probe-then-change: |
  - {name: Look, when: step|int == 1, stat: {path: /run/fence}, register: fence}
  - {name: Fence, when: step|int == 1, file: {path: /run/fence, state: touch}}
  - {name: Lift, when: [step|int == 4, not fence.stat.exists], file: {path: /run/fence, state: absent}}
stop-without-start: |
  - {name: Stop, when: step|int == 1, service: {name: widgetd, state: stopped}}
start-while-masked: |
  - {name: Mask, when: step|int == 1, systemd: {name: widgetd, state: stopped, masked: true}}
  - {name: Start, when: step|int == 4, systemd: {name: widgetd, state: started}}
disable-if-active: |
  - {name: Probe, tags: common, command: systemctl is-active widgetd, register: widget, failed_when: false}
  - {name: Retire, when: [step|int == 2, widget.rc == 0], service: {name: widgetd, state: stopped, enabled: false}}
unstoppable-unit: |
  - {name: Stop, when: step|int == 2, command: systemctl stop auditd}
outside-cluster: |
  - {name: Leave, when: step|int == 1, command: pcs cluster stop}
  - {name: Restart, when: step|int == 2, command: pcs resource restart widget-bundle}
  - {name: Rejoin, when: step|int == 4, command: pcs cluster start}
delegate-fan-out: |
  - {name: Restart, when: step|int == 3, command: widgetctl restart, delegate_to: "{{ item }}", loop: "{{ groups.all }}"}
image-removed: |
  - {name: Pull, when: step|int == 2, command: docker pull widget:2}
  - {name: Remove, when: step|int == 2, shell: docker rmi -f $(docker images -q widget:pcmklatest)}
  - {name: Tag, when: step|int == 2, command: docker tag widget:2 widget:pcmklatest}
update-before-stop: |
  - {name: Update, when: step|int == 1, package: {name: widget, state: latest}}
  - {name: Stop, when: step|int == 2, service: {name: widgetd, state: stopped, enabled: false}}
db-sync-every-host: |
  - {name: Sync, when: step|int == 5, command: widget-manage db sync}
check-undone: |
  - {name: Check, when: step|int == 0, command: systemctl is-active widgetd}
  - {name: Stop, when: step|int == 1, service: {name: widgetd, state: stopped, enabled: false}}
not-repeatable: |
  - {name: Configure, when: step|int == 3, shell: echo fast=yes >> /etc/widget.conf}
ini-creates-file: |
  - {name: Configure, when: step|int == 3, ini_file: path=/etc/widget.conf section=main option=fast value=yes}
ini-multi-value: |
  - {name: Add, when: step|int == 3, ini_file: path=/etc/nova/nova.conf section=pci option=alias value=gpu create=no}
pin-empty: |
  - {name: Pin, when: step|int == 3, command: crudini --set /etc/nova/nova.conf upgrade_levels compute ''}
pin-unknown: |
  - {name: Pin, when: step|int == 3, command: crudini --set /etc/nova/nova.conf upgrade_levels compute Queens}
pin-never-removed: |
  - {name: Pin, when: step|int == 3, command: crudini --set /etc/nova/nova.conf upgrade_levels compute queens}
