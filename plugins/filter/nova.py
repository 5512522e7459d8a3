"""Filters that the nova roles use among themselves."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from ..module_utils._drivers.nova import commands, fleet, host


class FilterModule:
    def filters(self) -> dict[str, Callable[..., Any]]:
        return {
            "nova_describe_host": host.describe,
            "nova_read_probe": host.read_probe,
            "nova_control_interrupted": fleet.control_interrupted,
            "nova_migrations_continue": commands.migrations_continue,
        }
