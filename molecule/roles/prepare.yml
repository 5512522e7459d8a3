---
- name: Make nova.conf a link to a file that root does not own
  hosts: upstep-roles-packaged
  gather_facts: false
  tasks:
    - name: Link it
      ansible.builtin.shell: |
        set -e
        chown daemon:adm /srv/nova.conf
        chmod 640 /srv/nova.conf
        mkdir /etc/nova
        ln -s /srv/nova.conf /etc/nova/nova.conf
      args:
        creates: /etc/nova/nova.conf
