"""Sandboxed Jinja2 rendering that remembers where each line was written."""

from __future__ import annotations

import json
import re
import traceback
from collections.abc import Callable, Mapping, MutableMapping
from typing import Any, NoReturn

import jinja2
import yaml
from jinja2 import nodes
from jinja2.filters import make_attrgetter
from jinja2.sandbox import SandboxedEnvironment

from ..._base.errors import Origin, UpstepError
from ..._hot.limits import MAX_FILE_BYTES, MAX_JINJA_SECONDS, TooLarge, confined
from ..._hot.values import Text

_MARK = re.compile(r"\0(\d+),(\d+)\0")
_CAPTURING = (nodes.Macro, nodes.CallBlock, nodes.FilterBlock, nodes.AssignBlock)
_HEADER = "#jinja2:"
_SWITCHES = ("trim_blocks", "lstrip_blocks", "keep_trailing_newline")
_DELIMITERS = tuple(
    f"{kind}_{end}_string" for kind in ("block", "variable", "comment") for end in ("start", "end")
)
_FILTERS: dict[str, Callable[..., Any]] = {
    "to_json": json.dumps,
    "to_nice_json": lambda value, indent=4: json.dumps(value, indent=indent, sort_keys=True),
    "from_json": json.loads,
    "to_yaml": lambda value: yaml.safe_dump(value, default_flow_style=None, allow_unicode=True),
    "to_nice_yaml": lambda value, indent=4: yaml.safe_dump(value, indent=indent, allow_unicode=True),
    "bool": lambda value: str(value).lower() in ("1", "true", "yes", "on"),
    "ternary": lambda value, if_true, if_false: if_true if value else if_false,
    "regex_replace": lambda value, pattern, replacement="": re.sub(pattern, replacement, str(value)),
}
"""The filters that templates written for Ansible's template module use most."""


class JinjaTemplate:
    """TripleO renders with Jinja2's defaults; ``like_ansible`` trims blocks and refuses undefined names."""

    def __init__(self, text: Text, include: Callable[[str], Text | None], *, like_ansible: bool) -> None:
        self.text = text
        self._like_ansible = like_ansible
        self._loader = _Loader(text, include)
        options = {
            "trim_blocks": like_ansible,
            "keep_trailing_newline": like_ansible,
            **_header_options(text),
        }
        undefined = jinja2.StrictUndefined if like_ansible else jinja2.Undefined
        self._environment = SandboxedEnvironment(loader=self._loader, undefined=undefined, **options)
        self._environment.filters.update(_FILTERS, sum=_sum)
        self._environment.globals["raise"] = _raise

    def render(self, variables: Mapping[str, Any]) -> Text:
        chunks, size = [], 0
        try:
            with confined(MAX_JINJA_SECONDS):
                for chunk in self._environment.get_template("").generate(variables):
                    chunks.append(chunk)
                    size += len(chunk)
                    if size > MAX_FILE_BYTES:
                        raise TooLarge(f"the result is larger than the limit of {MAX_FILE_BYTES >> 20} MiB")
                return self._unmark("".join(chunks))
        except UpstepError:
            raise
        except Exception as error:  # A template can raise whatever Python can.
            raise self._failure(error) from None

    def _unmark(self, marked: str) -> Text:
        origin, sources = self.text.origin(), []
        for line in marked.split("\n"):
            if found := _MARK.search(line):
                origin = self._loader.texts[int(found[1])].origin(int(found[2]))
            sources.append(origin)
        content = _MARK.sub("", marked)
        content.encode()  # Refuses a lone surrogate here, where the template can be named.
        return Text(content, self.text.path, self.text.short, sources)

    def _failure(self, error: Exception) -> UpstepError:
        texts = {text.path: text for text in self._loader.texts}
        origin: Origin = self.text.origin()
        for frame, line in traceback.walk_tb(error.__traceback__):  # Jinja2 puts templates' lines there.
            if frame.f_code.co_filename in texts:
                origin = texts[frame.f_code.co_filename].origin(line)
        cause, fix = str(error) or type(error).__name__, ""
        if isinstance(error, jinja2.TemplateNotFound):
            cause = f"no file {error.name} to include"
        elif isinstance(error, RecursionError):
            cause = "includes, macros or expressions are nested too deeply, or form a cycle"
        elif isinstance(error, jinja2.UndefinedError):
            fix = "check the roles and networks files"
            if self._like_ansible:
                fix = "give its variables with inspect --vars FILE, or its tree with --templates"
        return UpstepError(f"cannot render the Jinja2 template: {cause[:300]}", origin=origin, fix=fix)


@jinja2.pass_environment
def _sum(environment: jinja2.Environment, items: Any, attribute: Any = None, start: Any = 0) -> Any:
    """Python's own sum of lists takes quadratic time, and our timer cannot interrupt it."""
    for item in map(make_attrgetter(environment, attribute), items):
        start = start + item
    return start


def _raise(message: str) -> NoReturn:
    raise jinja2.TemplateRuntimeError(message)


def _header_options(text: Text) -> dict[str, Any]:
    """Read the #jinja2: line that Ansible allows at the top."""
    header = text.content.partition("\n")[0]
    options: dict[str, Any] = {}
    for pair in header.removeprefix(_HEADER).split(",") if header.startswith(_HEADER) else ():
        key, _, value = (part.strip().strip("'\"") for part in pair.partition(":"))
        if key in _SWITCHES and value.lower() in ("true", "false"):
            options[key] = value.lower() == "true"
        elif key in _DELIMITERS and value:
            options[key] = value
        elif key:
            fix = f"it may set {', '.join(_SWITCHES)} and the delimiters"
            raise UpstepError(f"the {_HEADER} line cannot set {key} so", origin=text.origin(), fix=fix)
    return options


class _Loader(jinja2.BaseLoader):
    """The template itself is named "". Each line of text gets a mark that names its file and number."""

    def __init__(self, text: Text, include: Callable[[str], Text | None]) -> None:
        self.texts = [text]
        self._include = include

    def load(
        self, environment: jinja2.Environment, name: str, globals: MutableMapping[str, Any] | None = None
    ) -> jinja2.Template:
        text = self._include(name) if name else self.texts[0]
        if text is None:
            raise jinja2.TemplateNotFound(name)
        self.texts.append(text)
        source = re.sub(f"^{_HEADER}.*", "#", text.content)
        tree = environment.parse(source, name, text.path)
        _mark_lines(tree, len(self.texts) - 1)
        code = environment.compile(tree, name, text.path)
        return environment.template_class.from_code(environment, code, globals or {})


def _mark_lines(node: nodes.Node, file: int) -> None:
    if isinstance(node, nodes.TemplateData):
        lines = enumerate(node.data.split("\n"), node.lineno)
        node.data = "\n".join(
            f"{line}\0{file},{number}\0" if line.strip() else line for number, line in lines
        )
    elif not isinstance(node, _CAPTURING):  # A filter must not see the marks.
        for child in node.iter_child_nodes():
            _mark_lines(child, file)
