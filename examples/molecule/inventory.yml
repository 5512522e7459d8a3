---
all:
  hosts:
    upstep-example:
  vars:
    # The template to test, and its parameters.
    upstep_services: ["{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/compute.yaml"]
    upstep_parameters:
      UpgradeLevelNovaCompute: queens

    # What its tasks expect to find on a host. Each unit only sleeps.
    stand_in_units: [openstack-nova-compute]
    stand_in_files:
      /etc/nova/nova.conf: |
        [DEFAULT]

    # Any image that starts systemd and has Python.
    container_image: "{{ lookup('ansible.builtin.env', 'UPSTEP_IMAGE') or 'localhost/upstep-base' }}"
    ansible_connection: containers.podman.podman
    ansible_python_interpreter: /usr/bin/python3
    upstep_become: false
    upstep_health_settle: 1
    upstep_report: "{{ molecule_ephemeral_directory }}/upstep-report.json"
