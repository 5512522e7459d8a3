"""The drivers that a role's services call for."""

from __future__ import annotations

import re
from collections.abc import Iterable

# In the order of leaving: traffic goes first, and the cluster manager last.
_SERVICES = {
    "haproxy": "haproxy",
    "rabbitmq": "rabbitmq|oslo_messaging_(rpc|notify)",
    "galera": "mysql|mariadb|galera",
    "ceph": "ceph_(mon|osd)",
    "pacemaker": "pacemaker",
}


def drivers_of(services: Iterable[str]) -> list[str]:
    """For a role that rolls. In lockstep the tasks stop whole clusters on purpose."""
    names = [service.replace("-", "_") for service in services]
    return [driver for driver, pattern in _SERVICES.items() if any(re.fullmatch(pattern, it) for it in names)]
