---
- id: upstep-lint
  name: upstep lint
  description: Check the upgrade tasks of Heat service templates.
  entry: upstep lint --each
  language: python
  types: [yaml]
  # These are rendered once for each role or network, so they have no tasks of their own to check.
  exclude: \.(role|network)\.j2\.yaml$
  require_serial: true
