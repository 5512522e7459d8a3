"""A step's file as some hosts are to run it. Nodes are edited, so that all else stays as it was rendered."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, cast

import yaml

from ..._base.yaml_text import dump, inert
from ..._model.manifest import ORIGIN_VARIABLE, TaskEntry
from ..events import entry_index
from .attempt import Amendment

KEEPING = "Keep the first answers"
_SECTIONS = ("block", "rescue", "always")


def amended_text(file: str, entries: Sequence[TaskEntry], amendments: Mapping[str, Amendment]) -> str:
    """One file for all the hosts in ``amendments``, so that they still take each task together."""
    start = 0

    def amended(tasks: Sequence[yaml.Node], *, once: bool = False) -> Iterator[yaml.Node]:
        nonlocal start
        for task in tasks:
            keys = _keys(task)
            runs_once = once or "run_once" in keys
            if "block" in keys:
                for section in (node for name, node in keys.items() if name in _SECTIONS):
                    section.value = list(amended(section.value, once=runs_once))
                yield task
                continue
            origin = _keys(keys["vars"]).get(ORIGIN_VARIABLE) if "vars" in keys else None
            index = entry_index(entries, keys["name"].value, origin.value if origin else "", start)
            own, start = ("", start) if index is None else (entries[index]["id"], index + 1)
            spared = [host for host, amendment in amendments.items() if own in amendment.left_out]
            if len(spared) < len(amendments):
                # With run_once, the first host's condition would count for all.
                yield _not_on(spared, task) if spared and not runs_once else task
            yield from _setting({host: it.after.get(own, {}) for host, it in amendments.items()})

    root = _composed(Path(file).read_bytes())
    root.value = [*_setting({host: it.first for host, it in amendments.items()}), *amended(root.value)]
    return str(yaml.serialize(root, allow_unicode=True, width=2**30))


def _keys(node: yaml.Node) -> dict[str, yaml.Node]:
    return {key.value: value for key, value in node.value} if isinstance(node, yaml.MappingNode) else {}


def _composed(text: str | bytes) -> yaml.Node:
    return cast(yaml.Node, yaml.compose(text, yaml.CSafeLoader))


def _node(task: Mapping[str, Any]) -> yaml.Node:
    return _composed(dump(task))


def _not_on(hosts: list[str], task: yaml.Node) -> yaml.Node:
    names = {"__upstep_spared": inert(hosts)}
    block = _node({"when": "inventory_hostname not in __upstep_spared", "vars": names, "block": []})
    _keys(block)["block"].value = [task]
    return block


def _setting(by_host: Mapping[str, Mapping[str, Any]]) -> Iterator[yaml.Node]:
    for host, values in by_host.items():
        if values:
            yield _node(
                {
                    "name": KEEPING,
                    "ansible.builtin.set_fact": inert(dict(values)),
                    "when": "inventory_hostname == __upstep_keeper",
                    "vars": {"__upstep_keeper": inert(host)},
                    **{"run_once": False, "no_log": True, "tags": ["always"]},
                }
            )
