---
# The inventory's lab_* variables with their defaults; docs/development.md describes them.
__lab_dir: >-
  {{ lab_dir if lab_dir is defined else lookup('ansible.builtin.env', 'MOLECULE_EPHEMERAL_DIRECTORY', default=undef()) }}
__lab_image: "{{ lab_image | default(lookup('ansible.builtin.env', 'UPSTEP_IMAGE') or 'localhost/upstep-base') }}"
__lab_ssh: "{{ lab_connection | default('podman') == 'ssh' }}"
__lab_network: "{{ lab_network | default('upstep-' ~ groups['all'] | sort | first if __lab_ssh else 'none') }}"
# Without root, this machine has no route to the containers' addresses.
__lab_rootless: "{{ lookup('ansible.builtin.pipe', 'id -u') != '0' }}"
__lab_python27: "{{ lab_python27 | default(false) | bool }}"
__lab_python27_volume: "{{ (playbook_dir ~ '/../.venvs/python27') | realpath }}:/opt/python27:ro"
