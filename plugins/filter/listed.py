"""The `listed` filter."""

from __future__ import annotations

DOCUMENTATION = """
name: listed
short_description: Read a list that may have been typed as text
version_added: 0.1.0
author: The Upstep maintainers
description:
  - AWX surveys and C(-e name=value) give text where a role wants a list.
  - Text that is a JSON array is read as one. Other text has an item on each line and, unless O(commas=false),
    between commas. Blank items are dropped.
options:
  _input:
    description: A list, text, a number or null.
    type: raw
    required: true
  commas:
    description: Whether commas part items. Turn it off for commands and URLs.
    type: bool
    default: true
"""

EXAMPLES = """
units: "{{ 'httpd, memcached' | upstep.openstack.listed }}"
"""

RETURN = """
_value:
  description: The items.
  type: list
  elements: str
"""

from collections.abc import Callable

from ..module_utils._base.lists import listed


class FilterModule:
    def filters(self) -> dict[str, Callable[..., object]]:
        return {"listed": listed}
