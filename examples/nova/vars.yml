---
# For both playbooks: ansible-playbook -i INVENTORY upstep.openstack.upgrade -e @examples/nova/vars.yml
example_dir: "{{ lookup('ansible.builtin.env', 'PWD') }}/examples/nova"

upstep_id: zed-to-antelope
upstep_roles_file: "{{ example_dir }}/roles_data.yaml"
upstep_environments: ["{{ example_dir }}/environment.yaml"]
upstep_converge: none
# These control hosts hold no cluster, so they can go one at a time.
upstep_strategy: rolling
upstep_before_host_tasks: "{{ example_dir }}/hooks/leave-haproxy.yml"
upstep_after_host_tasks: "{{ example_dir }}/hooks/join-haproxy.yml"
upstep_health_urls: "{{ ['http://127.0.0.1:8774/'] if 'Controller' in group_names else [] }}"

upstep_nova: true
upstep_nova_target_release: antelope
upstep_nova_migrate: true
