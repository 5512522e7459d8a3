"""Hide what the templates' tasks hold in the open: a password in a command, or a value from a folder."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from .._base.secrets import Secrets
from .._hot.session import Session
from .._hot.values import walk
from .._model.extraction import SourceRole, SourceTask
from .concealer import Concealer


def concealed(data: Any, secrets: Secrets, known: Concealer | None = None) -> Any:
    """Without a folder's concealer ``data`` has its own, so that no digest depends on what else is read."""
    concealer = known or Concealer(secrets, by_look=False)
    if not known:
        concealer.learn_words(data)
    concealer.learn(data)
    return concealer.hidden(data)


def concealed_role(role: SourceRole, secrets: Secrets, known: Concealer | None = None) -> SourceRole:
    def hidden(data: Any) -> Any:
        return concealed(data, secrets, known)

    def hidden_list(tasks: Sequence[SourceTask]) -> tuple[SourceTask, ...]:
        copies: dict[int, SourceTask] = {}
        for task, body in zip(tasks, hidden([task.body for task in tasks]), strict=True):
            copies[id(task)] = replace(task, body=body, repeats=copies.get(id(task.repeats), task.repeats))
        return tuple(copies[id(task)] for task in tasks)

    lists = {key: hidden_list(tasks) for key, tasks in role.lists.items()}
    return replace(role, lists=lists, group_vars=hidden(dict(role.group_vars)))


def learn_parameters(concealer: Concealer, session: Session) -> None:
    """The values that the site gives hidden parameters, and the keys under which the templates put them."""
    for name in sorted(filter(session.is_secret, session.known_names)):
        if setting := session.setting(name, "string"):
            concealer.learn_declared(name, setting.value)
    for template in session.templates.values():
        hidden = [{"get_param": name} for name in template.parameters if session.is_secret(name)]
        for found in walk(template.outputs) if hidden else ():
            for key, value in found.items() if isinstance(found, dict) else ():
                # A key of one word, such as content, holds other things elsewhere.
                if value in hidden and re.search("_|::", str(key)):
                    concealer.learn_key(key)


def learn_filled(concealer: Concealer, before: SourceRole, after: SourceRole) -> None:
    """Learn what a folder has given in place of the hidden parameters that had no value."""
    for key, tasks in before.lists.items():
        for task, filled in zip(tasks, after.lists[key], strict=False):
            hidden = [
                notice.subject
                for notice in getattr(task.body, "notices", ())
                if notice.kind == "placeholder" and ", hidden" in notice.detail
            ]
            if hidden:
                _learn_filled(concealer, task.body, filled.body, hidden)


def _learn_filled(concealer: Concealer, before: Any, after: Any, hidden: Sequence[str]) -> None:
    if isinstance(before, dict) and isinstance(after, dict):
        for key in before.keys() & after.keys():
            _learn_filled(concealer, before[key], after[key], hidden)
    elif isinstance(before, list) and isinstance(after, list):
        for pair in zip(before, after, strict=False):
            _learn_filled(concealer, *pair, hidden)
    elif isinstance(before, str) and before != after:
        pieces = re.split(r"<missing (\w+)>", before)
        values: Sequence[Any] = [after]
        if isinstance(after, str):
            found = re.fullmatch("(.*?)".join(map(re.escape, pieces[::2])), after, re.DOTALL)
            values = found.groups() if found else values
        for name, value in zip(pieces[1::2], values, strict=False):
            if name in hidden:
                concealer.learn_declared(name, value)
