---
# For both playbooks: ansible-playbook -i INVENTORY upstep.openstack.upgrade -e @examples/nova/vars.yml
example_dir: "{{ lookup('ansible.builtin.env', 'PWD') }}/examples/nova"

upstep_id: zed-to-antelope
upstep_roles_file: "{{ example_dir }}/roles_data.yaml"
upstep_environments: ["{{ example_dir }}/environment.yaml"]
upstep_converge_tasks: "{{ example_dir }}/hooks/converge.yml"
# These control hosts hold no cluster, so they can go one at a time.
upstep_strategy: rolling
upstep_window: {Compute: 2}
upstep_canary: 0
upstep_before_host_tasks: "{{ example_dir }}/hooks/leave-haproxy.yml"
upstep_after_host_tasks: "{{ example_dir }}/hooks/join-haproxy.yml"
upstep_health_urls: "{{ ['http://127.0.0.1:8774/'] if 'Controller' in group_names else [] }}"

upstep_nova: true
upstep_nova_target_release: antelope
# The first cell's computes have [api_database] connection, with which auto would stop nova-compute.
upstep_nova_pin: "{{ '6.1' if 'Compute' in group_names else 'auto' }}"
# No server can be live-migrated to another cell, and the second has only one compute.
upstep_nova_migrate: "{{ 'cell2' not in group_names }}"
