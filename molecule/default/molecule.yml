---
# A service template rolled over three hosts. .config/molecule/config.yml has the rest of the settings.
scenario:
  test_sequence: [create, converge, idempotence, verify, destroy]
