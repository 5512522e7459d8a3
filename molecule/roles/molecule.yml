---
# The roles that need no plan. .config/molecule/config.yml has the rest of the settings.
scenario:
  test_sequence: [create, prepare, converge, idempotence, verify, destroy]
