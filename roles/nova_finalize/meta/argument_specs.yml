---
argument_specs:
  main:
    short_description: Check that the fleet is upgraded, and remove static pins
    description: Check that the fleet is upgraded, and remove static pins. See the role's README.
    options: {}
