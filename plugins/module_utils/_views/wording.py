"""The phrases that the text, the pages and the diff share."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from .._model.preview import Rollout
from .._model.workflows import BATCHED_LISTS, CONVERGE
from . import document_format as stored
from .impact import HOST, RESTART

STAGE_NOTES = {
    CONVERGE: "Puppet and containers belong here: give a config-download folder, or upstep_converge_tasks.",
    RESTART: "Upstep starts the units that ran before and are still stopped.",
}
_GUARDS = {
    "ceph": "Ceph: the monitors must be in quorum and the placement groups clean",
    "swift": "Swift: every storage server must answer",
    "galera": "Galera: every member must be Synced",
    "haproxy": "HAProxy: another server of each backend must be up",
    "nova": "nova: a compute is disabled first, and its services must report up afterwards",
    "pacemaker": "Pacemaker: every node must be online, with no failed resource",
    "rabbitmq": "RabbitMQ: every node must run, and no queue may lose its quorum",
}
_SOURCES = {
    "default": "the default at",
    "environment": "set at",
    "placeholder": "NOT SET, declared at",
    "folder": "taken from",
}


def counted(count: int, noun: str, plural: str = "") -> str:
    return f"{count} {noun if count == 1 else plural or noun + 's'}"


def printable(text: object) -> str:
    """One line that cannot steer a terminal."""
    line = " ".join(str(text).split())
    return line if line.isprintable() else "".join(c if c.isprintable() else ascii(c)[1:-1] for c in line)


def shortened(text: object, width: int) -> str:
    line = printable(text)
    return line if len(line) <= width else line[: width - 3] + "..."


def literal(value: Any) -> str:
    return value if isinstance(value, str) and value else json.dumps(value, ensure_ascii=False)


def place(entry: stored.Place) -> str:
    return f"{entry['file']}:{entry['line']}"


def places(entries: Iterable[stored.Place]) -> list[str]:
    return [place(entry) for entry in entries]


def provider(need: stored.NeedEntry) -> str:
    if need["kind"] == "folder":
        return f"without which the work of {need['provider']} cannot be done"
    return f"from {need['provider']}" if need["provider"] else "of unknown source"


def rounds(rollout: Rollout, join: Callable[[list[str]], str] = ", ".join) -> list[tuple[str, list[str]]]:
    """Each way in which the hosts are cut, with a title if there are several, and a line for each batch."""

    def lines(batches: list[list[str]], titles: Sequence[str] = ()) -> list[str]:
        notes = [
            "" if title in ("", "batch", "lockstep") else f" ({title})"
            for title in titles or [""] * len(batches)
        ]
        return [join(hosts) + note for hosts, note in zip(batches, notes, strict=True)]

    early = [(name, lines(batches)) for name, batches in rollout["early_batches"].items()]
    return [
        *early,
        ("the other steps" if early else "", lines(rollout["batches"], rollout.get("titles", ()))),
    ]


def some(names: Sequence[str], limit: int) -> str:
    more = len(names) - limit
    return ", ".join(names[:limit]) + (f" and {more} more" if more > 0 else "")


def call(task: stored.TaskEntry, *, width: int) -> list[str]:
    """The module with its arguments: on one line if they fit, or else a line each."""
    pairs = [f"{key}={literal(value)}" for key, value in task["arguments"].items()]
    script = [line for line in str(task["free_form"] or "").splitlines() if line.strip()]
    module, parts = task["module"].rpartition(".")[2], [*script, *pairs]
    line = f"{module}: {' '.join(parts)}" if parts else module
    if len(script) < 2 and (len(line) <= width or len(parts) == 1):
        return [shortened(line, width)]
    return [f"{module}:", *(f"  {shortened(part, width)}" for part in parts)]


def condition(clauses: Sequence[str | bool]) -> str:
    texts = [literal(clause) for clause in clauses]
    return " and ".join(f"({text})" if len(texts) > 1 and "or" in text.split() else text for text in texts)


def parameter_source(used: stored.ParameterEntry) -> str:
    if used["source"] == "option":
        return "given as an option"
    return f"{_SOURCES[used['source']]} {used['file']}:{used['line']}" if used["file"] else "NOT SET"


def waking_tags(task: stored.TaskEntry) -> list[str]:
    """The tags of which --tags must name one for the task to run; none for an ordinary task."""
    if "never" not in task["tags"] or "always" in task["tags"]:
        return []
    return [tag for tag in task["tags"] if tag != "never"] or ["never"]


def runs_unasked(task: stored.TaskEntry) -> bool:
    """Whether a run with no --tags and no failure reaches it."""
    return not waking_tags(task) and all(block["section"] != "rescue" for block in task["blocks"])


def title(task: stored.TaskEntry) -> str:
    """A task with no name of its own has its block's, and what it includes or sets."""
    action, arguments = task["module"].rpartition(".")[2], task["arguments"]
    if task["name"] not in (action, task["module"]):
        return task["name"]
    subject = ", ".join(arguments) if action == "set_fact" else arguments.get("name", "")
    own = shortened(f"{action} {subject}", 80)
    block = next((block["name"] for block in reversed(task["blocks"]) if block["name"]), "")
    return f"{block}: {own}" if block else own


def effects(task: stored.TaskEntry) -> str:
    return ", ".join(map(_effect, task["effects"]))


def _effect(entry: stored.EffectEntry) -> str:
    kind, target = entry["kind"], entry["target"]
    if (kind, target) == ("package", "*"):
        return f"{entry['verb']} all packages"
    if kind == HOST:
        return "reboot the host"
    if kind == "option":
        return f"{entry['verb']} [upgrade_levels] {target}"
    return f"{entry['verb']} {'' if kind in ('unit', 'cluster') else kind + ' '}{target}"


def outage(entry: stored.OutageEntry) -> str:
    first, last = entry["stopped_in"], entry["started_in"]
    if last == first:
        return f"within {first}"
    if last:
        return f"from {first} until {last}"
    return f"from {first}; " + (
        "it is disabled or removed" if entry["stays_down"] else "no task is seen to start it"
    )


def step_note(step: stored.StepEntry) -> str:
    if "phase" in step:
        return f"{'converge, ' if step['phase'] == CONVERGE else ''}from the config-download folder"
    if step["bootstrap_only"]:
        return "on the bootstrap host only"
    return "on every host, a batch at a time, before the next step" if step["key"] in BATCHED_LISTS else ""


def strategy(role: stored.RoleEntry) -> str:
    name = role["rollout"]["strategy"] if role["rollout"] else role["strategy"]
    meaning = "all hosts take each step together" if name == "lockstep" else "a batch at a time"
    return f"{name} ({meaning})"


def driver_names(role: stored.RoleEntry) -> Sequence[str]:
    """With an inventory, the operator's choice counts too."""
    rollout = role["rollout"]
    return rollout["drivers"] if rollout and "drivers" in rollout else role.get("drivers", ())


def drivers(role: stored.RoleEntry) -> str:
    return ", ".join(driver_names(role))


def guards(role: stored.RoleEntry) -> list[str]:
    return [_GUARDS.get(name, f"Your own driver {name}") for name in driver_names(role)]


def task_count(role: stored.RoleEntry) -> int:
    return sum(len(step["tasks"]) for step in role["steps"])


def tally(findings: Iterable[stored.FindingEntry]) -> str:
    counts = Counter("accepted finding" if found["accepted"] else found["severity"] for found in findings)
    order = ("error", "warning", "note", "accepted finding")
    return ", ".join(counted(counts[name], name) for name in order if counts[name]) or "no findings"


def by_rule(findings: Iterable[stored.FindingEntry]) -> list[list[stored.FindingEntry]]:
    """The gravest rule first."""
    groups: dict[tuple[bool, int, str], list[stored.FindingEntry]] = {}
    for found in findings:
        gravity = ("error", "warning", "note").index(found["severity"])
        groups.setdefault((found["accepted"], gravity, found["rule"]), []).append(found)
    return [groups[key] for key in sorted(groups)]


def sources(workflow: stored.WorkflowEntry) -> list[tuple[str, list[str]]]:
    """What was read for a workflow, and what was not, under headings."""
    folder = workflow.get("config_dir")
    listed = {
        "Config-download folder": [folder] if folder else [],
        "Environments, in order": workflow.get("environments", []),
        "Options that change no task, ignored": workflow.get("ignored_options", []),
        "Excluded hosts": workflow.get("excluded_hosts", []),
    }
    return [(title, items) for title, items in listed.items() if items]
