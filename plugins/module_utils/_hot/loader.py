"""YAML as Heat reads it, built from the C parser's events so that lines are kept and limits come first."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from .._base.errors import UpstepError
from .._model.extraction import Notice
from .limits import CHARACTERS_PER_VALUE, MAX_DEPTH, MAX_VALUES
from .values import Map, Text

_CORE = "tag:yaml.org,2002:"
_AS_WRITTEN = {"!", *(_CORE + name for name in ("str", "timestamp", "value", "merge"))}
_CONSTRUCTED = {_CORE + name for name in ("null", "bool", "int", "float")}
_COLLECTION_TAGS = {None, "!", _CORE + "map", _CORE + "seq"}
_LONGEST_NUMBER = 1000
_TOO_DEEP = f"the YAML is nested deeper than the limit of {MAX_DEPTH} levels"
_NO_KEY, _MERGE = object(), object()
_FIRST_CONTENT = re.compile(r"^(?!---|%)[ \t]*[^#\s].*", re.MULTILINE)
_STRUCTURE = re.compile(r"""\s*(?:[-?](?:\s|$)|[\[{&!]|.*:(?:\s|$))""")
_NO_BREAK_SPACE = re.compile(r"[ -]*(?:[^\s#]+:)?\xa0")
_SECTION = re.compile(r"^(?:\w+:|- )", re.MULTILINE)


def parse(text: Text, *, json_keys: bool = True, limit: int = MAX_VALUES) -> Any:
    """Return the one document in ``text``. Heat sends templates as JSON, which makes every key a string."""
    try:
        return _Builder(text, json_keys).document(limit)
    except yaml.MarkedYAMLError as error:
        _refuse_title(text)
        raise _syntax_error(text, error) from None
    except yaml.reader.ReaderError as error:
        line = text.content.encode().count(b"\n", 0, error.position) + 1
        message = f"not valid YAML: {error.reason}"
        raise UpstepError(message, origin=text.origin(line), fix="remove the character") from None


def _refuse_title(text: Text) -> None:
    """The parser takes a title for the start of a string, and complains many lines further down."""
    first = _FIRST_CONTENT.search(text.content)
    if first and not _STRUCTURE.match(first[0]) and _SECTION.search(text.content, first.end()):
        line = text.content.count("\n", 0, first.start()) + 1
        origin = text.origin(line)
        if any(character.isalnum() for character in first[0]):
            message = f"line {origin.line} is a title or other text above the YAML"
            raise UpstepError(message, origin=origin, fix="delete the line, or start it with #")
        raise UpstepError(
            f"not valid YAML: line {origin.line} holds only stray marks, as text copied from a web page does",
            origin=origin,
            fix="get the raw file, with its indentation",
        ) from None


def _syntax_error(text: Text, error: yaml.MarkedYAMLError) -> UpstepError:
    # The line is not quoted: it may hold a password.
    line = error.problem_mark.line + 1 if error.problem_mark else 1
    message = f"not valid YAML: {error.problem}"
    if error.context and error.context_mark:
        message += f" ({error.context} that starts on line {text.origin(error.context_mark.line + 1).line})"
    lines = text.content.split("\n")[:line]
    written = lines[-1]
    # The parser stumbles only at the next key.
    spaced = [number for number, earlier in enumerate(lines, 1) if _NO_BREAK_SPACE.match(earlier)]
    fix = "check the indentation and the quotes here and just above"
    if "nesting depth" in message:  # Some builds of libyaml look ahead and stop before we can.
        message, fix = _TOO_DEEP, ""
    elif "\t" in written[: len(written) - len(written.lstrip())]:
        fix = "indent with spaces, not tabs"
    elif spaced:
        fix = f"replace the no-break spaces in line {text.origin(spaced[0]).line} with plain ones"
    elif written.lstrip().startswith("{%"):
        fix = "a Jinja2 template's name must end in .j2.yaml"
    return UpstepError(message, origin=text.origin(line), fix=fix)


@dataclass(slots=True)
class _Open:
    """A collection whose end has not come yet."""

    value: Any
    anchor: str | None = None
    weight_before: int = 0
    height: int = 0
    key: Any = _NO_KEY
    merged: list[Map] = field(default_factory=list)


class _Builder:
    def __init__(self, text: Text, json_keys: bool) -> None:
        self.text = text
        self.json_keys = json_keys
        self.parser = yaml.CSafeLoader(text.content)
        self.anchors: dict[str, tuple[Any, int, int]] = {}
        self.plain_scalars: dict[str, Any] = {}

    def refuse(self, event: Any, message: str, fix: str = "") -> UpstepError:
        return UpstepError(message, origin=self.text.origin(event.start_mark.line + 1), fix=fix)

    def document(self, limit: int) -> Any:
        documents: list[Any] = []
        top, parents, weight = _Open(documents), [], 0
        event: Any
        for event in iter(self.parser.get_event, None):
            kind = type(event)
            if kind is yaml.ScalarEvent:
                value, size = self.scalar(event), 1 + len(event.value) // CHARACTERS_PER_VALUE
                if event.anchor:
                    self.anchors[event.anchor] = (value, size, 0)
                weight += size
            elif kind is yaml.MappingStartEvent or kind is yaml.SequenceStartEvent:
                parents.append(top)
                top = _Open(self.collection(event, len(parents)), event.anchor, weight)
                weight += 1
                continue
            elif kind is yaml.MappingEndEvent or kind is yaml.SequenceEndEvent:
                done, top = top, parents.pop()
                value = self.close(done, weight)
                top.height = max(top.height, done.height + 1)
            elif kind is yaml.AliasEvent:
                value, size, height = self.alias(event, len(parents))
                top.height = max(top.height, height)
                weight += size
            else:
                document_start = event
                continue
            if weight > limit:
                expanded = "with its aliases expanded, " if self.anchors else ""
                raise self.refuse(event, f"{expanded}the file passes the limit of {limit:,} values")
            if type(top.value) is Map:
                self.store(top, value, event)
            elif parents or not documents:
                top.value.append(value)
            elif value is not None:
                _refuse_title(self.text)
                raise self.refuse(
                    document_start, "the file holds more than one YAML document", "remove this ---"
                )
        return documents[0] if documents else None

    def scalar(self, event: Any) -> Any:
        written = event.value
        if event.tag:
            return self.construct(event.tag, event)
        if not event.implicit[0]:
            return written
        if written not in self.plain_scalars:
            tag = self.parser.resolve(yaml.ScalarNode, written, event.implicit)
            self.plain_scalars[written] = self.construct(tag, event)
        return self.plain_scalars[written]

    def construct(self, tag: str, event: Any) -> Any:
        if tag in _AS_WRITTEN:
            return event.value
        if tag not in _CONSTRUCTED:
            raise self.unknown_tag(event)
        try:
            if len(event.value) <= _LONGEST_NUMBER:
                return self.parser.yaml_constructors[tag](self.parser, yaml.ScalarNode(tag, event.value))
        except (ValueError, LookupError, OverflowError):
            pass
        raise self.refuse(event, f"not a valid YAML {tag.removeprefix(_CORE)}", "put the value in quotes")

    def unknown_tag(self, event: Any) -> UpstepError:
        return self.refuse(
            event, "a YAML tag that Heat does not know", "remove it, or quote a value that starts with !"
        )

    def collection(self, event: Any, depth: int) -> Any:
        self.check_depth(event, depth)
        if event.tag not in _COLLECTION_TAGS:
            raise self.unknown_tag(event)
        line = event.start_mark.line + 1
        return Map(self.text, line) if type(event) is yaml.MappingStartEvent else []

    def check_depth(self, event: Any, depth: int) -> None:
        if depth > MAX_DEPTH:
            raise self.refuse(event, _TOO_DEEP)

    def alias(self, event: Any, depth: int) -> tuple[Any, int, int]:
        if event.anchor not in self.anchors:
            raise self.refuse(
                event,
                "not valid YAML: an alias with no anchor before it, or inside its own anchor (a cycle)",
                "define the anchor first, or quote a value that starts with *",
            )
        self.check_depth(event, depth + self.anchors[event.anchor][2])
        return self.anchors[event.anchor]

    def close(self, done: _Open, weight: int) -> Any:
        value = done.value
        if done.merged:
            own, own_lines = dict(value), dict(value.key_lines)
            value.clear()
            for other in done.merged:
                value.update(other)
                value.key_lines.update(other.key_lines)
            value.update(own)
            value.key_lines.update(own_lines)
        if done.anchor:
            self.anchors[done.anchor] = (value, weight - done.weight_before, done.height + 1)
        return value

    def store(self, top: _Open, value: Any, event: Any) -> None:
        if top.key is _NO_KEY:
            top.key = self.key(top.value, value, event)
            return
        if top.key is _MERGE:
            others = value[::-1] if isinstance(value, list) else [value]
            if not all(isinstance(other, Map) for other in others):
                raise self.refuse(event, "not valid YAML: << takes a map or a list of maps")
            top.merged += others
        else:
            top.value[top.key] = value
        top.key = _NO_KEY

    def key(self, owner: Map, key: Any, event: Any) -> Any:
        if type(key) is not str:
            if isinstance(key, (list, dict)):
                fix = 'quote a value that starts with {{, as in "{{ name }}"'
                raise self.refuse(event, "not valid YAML: a map or a list is used as a key", fix)
            key = json.dumps(key) if self.json_keys else key
        elif key == "<<" and not getattr(event, "style", ""):
            return _MERGE
        line = event.start_mark.line + 1
        if key in owner:
            detail = f"the value on line {owner.origin_of(key).line} is lost"
            owner.repeated.append(Notice("repeated-key", self.text.origin(line), str(key), detail))
        owner.key_lines[key] = line
        return key
