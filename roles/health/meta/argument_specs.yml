---
argument_specs:
  main:
    short_description: Wait until a host is healthy, or fail
    description:
      - Checks units, then ports, URLs and commands, all from the host itself. Check mode skips them.
      - Each list may be text with an item on each line; units and ports may also be parted by commas.
    options:
      health_units:
        description: Units that must be active and keep their main process for O(health_settle) seconds.
        type: list
        elements: str
        default: []
      health_settle:
        description: Seconds for which the units are watched.
        type: int
        default: 5
      health_ports:
        description: TCP ports that must accept a connection, each a number (on 127.0.0.1) or C(host:port).
        type: list
        elements: str
        default: []
      health_urls:
        description: URLs that must answer GET with 200, 204 or 300.
        type: list
        elements: str
        default: []
      health_commands:
        description: Shell commands, each repeated until it exits with 0.
        type: list
        elements: str
        default: []
      health_timeout:
        description: Seconds after which a check that has not passed fails.
        type: int
        default: 120
