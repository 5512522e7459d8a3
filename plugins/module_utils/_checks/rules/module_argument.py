"""An option or a choice that the module does not have, or a required option that the task lacks."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from ..._base.secrets import hidden_names
from ..._base.yaml_text import has_jinja
from ..._plan.model import Lineage, Procedure
from ..._plan.syntax.catalogue import short_name
from ..._plan.syntax.reading import flattened
from ..reading import guess, is_dormant, is_off, keyword, named, quoted, written
from ..rule import Context, Problem, Rule
from ..specifications import Options, options_of

_TAKE_ANY = ("set_fact", "add_host", "meta")
_HANDS_ON = {
    "command": ("shell",),
    "package": ("dnf", "apt"),
    "service": ("systemd_service", "sysvinit"),
    "shell": ("command",),
    "template": ("copy",),
}
"""These also take the options of the modules that do their work."""
_UNDOCUMENTED = {"import_role": "role", "include_role": "role"}
"""A second name for the option ``name``."""
_TESTED_DOCUMENTATION = ("ansible.", "community.", "containers.")


@cache
def _options(module: str) -> Options | None:
    # From ansible-core 2.17 on, yum is another name for dnf.
    own = options_of(module) or (options_of("dnf") if short_name(module) == "yum" else None)
    if own is None:
        return None
    name = short_name(module)
    if name in _UNDOCUMENTED:
        return own | {"name": own["name"] | {"aliases": [_UNDOCUMENTED[name]]}}
    if name == "package":
        own = {option: {} for option in own}
    passed = {
        spelling: dict[str, Any]()
        for other in _HANDS_ON.get(name, ())
        for option, spec in (options_of(other) or {}).items()
        for spelling in (option, *flattened(spec.get("aliases")))
    }
    return passed | own


def _faults(lineage: Lineage, options: Options) -> Iterator[tuple[str, str]]:
    task = lineage.task
    spellings = {
        name: option for option, spec in options.items() for name in (option, *flattened(spec.get("aliases")))
    }
    given = {str(name): value for name, value in task.arguments.items() if not has_jinja(str(name))}
    for name, value in given.items():
        if name not in spellings:
            yield (
                f"has no option {quoted(name)}",
                f"{guess(name, spellings, 0.6)}See 'ansible-doc {task.module}'.",
            )
            continue
        choices = options[spellings[name]].get("choices") or ()
        for item in flattened(value) if not any(isinstance(choice, bool) for choice in choices) else ():
            open_value = not isinstance(item, str) or has_jinja(item) or hidden_names(item)
            if choices and not open_value and item not in map(str, choices):
                yield f"has no {name} {quoted(item)}", f"Choose among {', '.join(map(str, choices))}."
    whole = len(given) == len(task.arguments) and task.free_form is None and "args" not in task.keywords
    if whole and given.keys() <= spellings.keys() and not keyword(lineage, "module_defaults"):
        present = {spellings[name] for name in given}
        for name in sorted(options.keys() - present - {"free_form"}):
            if options[name].get("required") is True:
                yield f"requires the option {name}", "Add it."


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for lineage in written(procedure):
        task = lineage.task
        if task.module and not task.faults and task.action not in _TAKE_ANY and not is_off(lineage):
            for fault, fix in _faults(lineage, options) if (options := _options(task.module)) else ():
                yield Problem(
                    task.origin,
                    f"{named(task)} uses the module {short_name(task.module)}, which {fault}.",
                    fix,
                    mild=is_dormant(lineage) or not task.module.startswith(_TESTED_DOCUMENTATION),
                )


RULE = Rule("module-argument", "error", "The module has no such option, or needs another", find)
