"""What the templates' own Ansible had and no supported core has, so that TripleO's side needs no repair."""

import os
import re

from ansible.plugins.test import core
from jinja2 import Environment, pass_context

TESTS_AS_FILTERS = {
    "succeeded": core.success,
    "failed": core.failed,
    "changed": core.changed,
    "skipped": core.skipped,
}


@pass_context
def pasted_condition(context, encoded):
    """Paste the values of {{ }} into a condition, then evaluate it."""
    text = bytes.fromhex(encoded).decode()
    variables = {name: context[name] for name in re.findall(r"\w+", text) if name in context}
    environment = Environment()
    environment.filters.update(TESTS_AS_FILTERS)
    environment.tests["exists"] = os.path.exists
    return bool(environment.compile_expression(environment.from_string(text).render(variables))(variables))


def difference(items, unwanted):
    """From core 2.16 on it loses the order, which for a fast-forward is that of the releases."""
    return [item for item in items if item not in unwanted]


class FilterModule:
    def filters(self):
        return {
            **TESTS_AS_FILTERS,
            "pasted_condition": pasted_condition,
            "ipwrap": str,
            "difference": difference,
        }
