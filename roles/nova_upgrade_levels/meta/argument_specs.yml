---
argument_specs:
  main:
    short_description: Set or remove nova's RPC pins
    description:
      - Edits C([upgrade_levels]) in each nova.conf of a host, and records what was there before. Restarts nothing.
    options:
      nova_upgrade_levels_options:
        description: Options and their values, as a mapping or as its YAML or JSON text.
        type: raw
        default:
          compute: auto
      nova_upgrade_levels_state:
        description: V(absent) removes the named options, whatever their values.
        type: str
        choices: [present, absent]
        default: present
      nova_upgrade_levels_paths:
        description: The files to edit, all of which must exist. By default, the packaged and containerised ones.
        type: list
        elements: str
        default: []
      nova_upgrade_levels_hiera:
        description: Puppet's data file, which gets the same levels if it exists. Empty for none.
        type: str
