"""TripleO gives every role variables whose names Ansible reserves."""

from __future__ import annotations

from ansible.vars import reserved

_OF_TRIPLEO = frozenset({"any_errors_fatal", "max_fail_percentage", "serial"})


def accept_tripleos() -> None:
    """From core 2.19 on, each gets a warning that quotes the lines above it, which may hold a password."""
    reserved._RESERVED_NAMES = getattr(reserved, "_RESERVED_NAMES", frozenset()) - _OF_TRIPLEO
