"""A run: its schedule, each host's stages and journal, and its report. Private, and free of Ansible."""
