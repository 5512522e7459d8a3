---
argument_specs:
  main:
    short_description: Stop, start or restart systemd units
    description: Handles the units one by one, in the order given. Fails on a unit that does not exist.
    options:
      services_names:
        description: The units, as a list or as text parted by commas or lines.
        type: list
        elements: str
        default: []
      services_state:
        description: What to do with them.
        type: str
        choices: [stopped, started, restarted]
        default: started
