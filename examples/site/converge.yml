---
# On a TripleO site, the config-download folder's deploy tasks run in place of this file.
- name: Write the configuration
  ansible.builtin.copy:
    dest: /etc/site.conf
    content: "update = {{ upstep_id }}"
    mode: "0644"
