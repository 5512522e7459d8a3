---
argument_specs:
  main:
    short_description: Find out which of nova's services a host has
    description: Find out which of nova's services a host has. See the role's README.
    options:
      nova_host_exec:
        description: What to put before nova's commands. The default is C(upstep_nova_exec).
        type: str
      nova_host_manage:
        description: The nova-manage command. The default is C(upstep_nova_manage).
        type: str
      nova_host_python:
        description: nova's interpreter. The default is C(upstep_nova_python).
        type: str
      nova_host_name:
        description: The host's name in nova. The default is C(upstep_nova_host).
        type: str
      nova_host_api_unit:
        description: The unit of an API that runs under a web server. The default is C(upstep_nova_api_unit).
        type: str
      nova_host_control:
        description: The host on which the records are read. The default is C(upstep_nova_control_host).
        type: str
      nova_host_control_groups:
        description: Where to look for that host if none is named.
        type: list
        elements: str
      nova_host_services:
        description: TripleO services that count as present without a unit.
        type: list
        elements: str
      nova_host_probe:
        description: Whether to ask the installed nova about itself.
        type: bool
