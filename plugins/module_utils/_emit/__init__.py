"""A plan as playbooks, step files and run.json. Private."""
