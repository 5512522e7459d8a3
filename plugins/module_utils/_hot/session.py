"""What all the stacks of one run share: files, environment, secrets, and the record of what was read."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from .._base.errors import Origin, UpstepError
from .._base.secrets import Secrets
from .._model.extraction import Input, Notice
from .environment import Environment
from .files import Files
from .limits import Budget, TooLarge
from .registry import Target
from .template import Template
from .values import Fact, Map, Placeholder, unique


@dataclass(frozen=True)
class Setting:
    value: Any
    source: Literal["default", "environment", "option"]
    origin: Origin | None


@dataclass
class Session:
    files: Files = field(default_factory=Files)
    environment: Environment = field(default_factory=Environment)
    options: Mapping[str, Any] = field(default_factory=dict)
    """Values that beat every other, in every template."""
    watch: Callable[[str, Sequence[Any], Any, Map], Notice | None] | None = None
    """Sees the name, path, result and place of each get_param."""
    watch_setting: Callable[[str, Origin], Notice | None] | None = None
    """Sees the name and the declaration of each parameter that is bound, unless a property gives it."""
    secrets: Secrets = field(default_factory=Secrets)
    budget: Budget = field(default_factory=Budget)
    trace: list[Fact] = field(default_factory=list)
    """Facts in the order met. A value's own are those added while it was resolved."""
    missing: dict[str, str] = field(default_factory=dict)
    """The parameters that were read and have no value, each with a hint."""
    known_names: set[str] = field(default_factory=set)
    templates: dict[str, Template] = field(default_factory=dict)
    _public: dict[str, bool] = field(default_factory=dict)

    def template(self, path: str, at: Origin | None = None) -> Template:
        if path not in self.templates:
            self.templates[path] = Template(self.files, path, at)
            for name, declaration in self.templates[path].parameters.items():
                self.known_names.add(name)
                hidden = isinstance(declaration, Map) and declaration.get("hidden")
                self._public[name] = not hidden and self._public.get(name, True)
        return self.templates[path]

    def implementation(self, target: Target) -> Template:
        """The template that a type is mapped to."""
        return self.template(self.files.resolve(target.name, target.beside, target.origin), target.origin)

    def is_public(self, name: str) -> bool:
        """Whether a template read so far declares this parameter, and none hides it."""
        return self._public.get(name, False)

    def is_secret(self, name: str) -> bool:
        """Whether a template read so far hides a parameter of this name."""
        return not self._public.get(name, True)

    def setting(self, name: str, type_name: str, *, top_level: bool = True) -> Setting | None:
        """What an option or an environment file says of a parameter."""
        self.known_names.add(name)
        if self.options.get(name) is not None:
            return Setting(self.options[name], "option", None)
        found = self.environment.setting(name, type_name, top_level=top_level)
        return found and Setting(found[0], "environment", found[1])

    def placeholder(self, name: str, hint: str, origin: Origin) -> Placeholder:
        """Go on without a value, so that all that are missing can be reported at once."""
        value = Placeholder(f"<missing {name}>")
        self.missing.setdefault(name, f"{hint}; {origin}")
        self.trace += (
            Input(name, str(value), "placeholder", origin),
            Notice("placeholder", origin, name, hint),
        )
        return value

    @contextmanager
    def tentative(self) -> Iterator[None]:
        """What is read meanwhile need not have a value."""
        missing, self.missing = self.missing, {}
        try:
            yield
        finally:
            self.missing = missing

    def refuse_missing(self) -> None:
        if not self.missing:
            return
        count = len(self.missing)
        lines = [f"  {_key(name)}:  # {hint}" for name, hint in sorted(self.missing.items())]
        raise UpstepError(
            "1 parameter has no value" if count == 1 else f"{count} parameters have no value",
            fix="give each as -P NAME=VALUE, or fill in this environment file and give it with -e:\n\n"
            + "\n".join(["parameter_defaults:", *lines]),
        )

    def facts_since(self, start: int) -> tuple[Fact, ...]:
        self.budget.spend(len(self.trace) - start)
        return unique(self.trace[start:])

    def deciding_since(self, start: int) -> list[Fact]:
        """The facts that chose a value. A key repeated on the way to it is not the value's fault."""
        facts = self.facts_since(start)
        return [fact for fact in facts if not (isinstance(fact, Notice) and fact.kind == "repeated-key")]

    def attach(self, value: Any, facts: Sequence[Fact]) -> Any:
        """Tell a map, or each map in a list, of the facts that selected it."""
        if not facts:
            return value
        if isinstance(value, list):
            self.budget.spend(5 * len(value))
            return [self.attach(item, facts) for item in value]
        if isinstance(value, Map):
            self.budget.spend(10 + len(value) // 10 + len(facts) + len(value.facts))
            return value.holding(value, facts)
        return value

    @contextmanager
    def job(self, origin: Origin | None) -> Iterator[None]:
        """Resolve one service or template, on a budget of its own."""
        self.budget = Budget()
        self.trace.clear()
        try:
            yield
        except TooLarge as error:
            raise UpstepError(str(error), origin=origin) from None
        except RecursionError:
            raise UpstepError("references or data are nested too deeply to follow", origin=origin) from None


def _key(name: str) -> str:
    return name if name.replace("-", "_").replace(".", "_").isidentifier() else json.dumps(name)
