"""Read tasks and their Jinja2, and repair what today's Ansible rejects."""
