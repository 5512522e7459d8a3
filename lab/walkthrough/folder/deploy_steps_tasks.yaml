---
- name: Write the configuration
  ansible.builtin.copy:
    dest: /etc/site.conf
    content: "month = {{ month }}"
    mode: "0644"
