---
- name: Upgrade
  ansible.builtin.import_playbook: upstep.openstack.upgrade
  vars:
    upstep_services: ["{{ lookup('ansible.builtin.env', 'MOLECULE_PROJECT_DIRECTORY') }}/examples/services/compute.yaml"]
    upstep_report: "{{ lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY') }}/report.json"
    upstep_health_settle: 1
