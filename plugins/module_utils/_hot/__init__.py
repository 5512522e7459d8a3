"""Heat's template language, evaluated lazily. Private; knows nothing of TripleO or Ansible."""
