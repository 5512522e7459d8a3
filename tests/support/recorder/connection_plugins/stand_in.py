"""A host that is this machine, and that Upstep takes for a remote one."""

from ansible.plugins.connection import local

DOCUMENTATION = local.DOCUMENTATION


class Connection(local.Connection):
    transport = "stand_in"
