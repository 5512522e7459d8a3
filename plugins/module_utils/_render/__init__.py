"""A plan as playbooks, text, JSON and HTML. Private."""
