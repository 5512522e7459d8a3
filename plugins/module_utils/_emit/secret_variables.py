"""In rendered tasks a hidden value is a variable, so that it stays text and a vault can supply it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from .._base.secrets import MARKER, hidden_names, map_strings
from .._plan.syntax.jinja import in_expression, syntax_error, tokens

PREFIX = "upstep_secret_"


def variables_for(value: Any) -> dict[str, str]:
    """The variable that stands for each hidden value in ``value``, with that value's name."""
    return {PREFIX + name: name for name in hidden_names(value)}


def in_templates(value: Any) -> Any:
    return map_strings(value, _referring)


def in_conditions(value: Any) -> Any:
    return map_strings(value, lambda text: in_expression(_referring, text) if MARKER.search(text) else text)


def _referring(template: str) -> str:
    if not MARKER.search(template):
        return template
    if syntax_error(template):
        return MARKER.sub(rf"{{{{ {PREFIX}\1 }}}}", template)
    return "".join(_pieces(template))


def _pieces(template: str) -> Iterator[str]:
    previous = ""
    for kind, text in tokens(template):
        if not MARKER.search(text):
            yield text
        elif kind == "string":
            quote = text[0]
            yield "(" + MARKER.sub(rf"{quote} ~ {PREFIX}\1 ~ {quote}", text) + ")"
        elif kind == "name":
            yield MARKER.sub(rf"{PREFIX}\1", text)
        elif previous == "raw_begin":
            yield MARKER.sub(rf"{{% endraw %}}{{{{ {PREFIX}\1 }}}}{{% raw %}}", text)
        else:
            # A brace right before the reference would open it early.
            braced = text.replace("{__hidden_", "{{ '{' }}__hidden_")
            yield MARKER.sub(rf"{{{{ {PREFIX}\1 }}}}", braced)
        previous = kind
