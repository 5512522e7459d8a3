"""A config-download folder: a stack that TripleO has resolved and written out as Ansible. Private."""
