"""Write the manual's tables of settings and of lint rules. A page names each in a comment above it."""

from __future__ import annotations

import re
from pathlib import Path
from typing import Any

from ansible_collections.upstep.openstack.plugins.module_utils._checks.catalogue import RULES
from ansible_collections.upstep.openstack.plugins.module_utils._model import settings
from ansible_collections.upstep.openstack.plugins.module_utils._model.settings_types import Setting

DOCS = Path(__file__).parents[1] / "docs"
_TABLE = re.compile(r"(<!-- make reference: ([\w ]+) -->\n\n)(?:\|.*\n)*")
_RULES = re.compile(r"(<!-- make reference, rules: (\w+) -->\n\n)(?:- .*\n)*")


def _rules(severity: str) -> str:
    return "".join(
        f"- `{name}`: {RULES[name].title}.\n" for name in sorted(RULES) if RULES[name].severity == severity
    )


def written(page: str) -> str:
    page = _RULES.sub(lambda found: found[1] + _rules(found[2]), page)
    return _TABLE.sub(lambda found: found[1] + _table(found[2].split()), page)


def _table(sections: list[str]) -> str:
    rows = [_cells(setting) for section in sections for setting in getattr(settings, section)]
    columns = [name for name in rows[0] if any(row[name] for row in rows)]
    if len({row["Scope"] for row in rows}) == 1:
        columns.remove("Scope")
    head, *body = (
        "|" + "".join(f" {cell} |" if cell else " |" for cell in cells) + "\n"
        for cells in (columns, *([row[name].replace("|", r"\|") for name in columns] for row in rows))
    )
    return "".join([head, "|---" * len(columns) + "|\n", *body])


def _cells(setting: Setting[Any]) -> dict[str, str]:
    flags = ", ".join(f"`{flag}`" for flag in setting.flags)
    return {
        "Variable": f"`{setting.variable}`" + " †" * setting.by_role,
        "Flag": flags or (setting.metavar and f"`{setting.metavar}...`"),
        "Default": _default(setting.default),
        "Scope": setting.scope,
        "Meaning": setting.help,
    }


def _default(value: Any) -> str:
    if isinstance(value, int) or str(value).isdigit():
        return str(value).lower()
    return f"`{', '.join(value) if isinstance(value, list) else value}`" if value else ""


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        path.write_text(written(path.read_text(encoding="utf-8")), encoding="utf-8")
