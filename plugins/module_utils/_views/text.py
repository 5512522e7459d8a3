"""The plan as text, by workflow, role and step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from .._base.secrets import mask
from .._checks.finding import Finding
from .._model import minor_update
from .._model.preview import Rollout, Rollouts
from .._plan.model import Plan
from . import document_format as stored
from . import wording
from .document import Show, plan_document
from .impact import RESTART
from .risks import risks
from .wording import counted, place, printable, shortened

_WIDTH = 140
_MOST_LINES = 6
_DETAIL = " " * 8
_NOTABLE_KEYWORDS = ("delegate_to", "run_once", "ignore_errors", "loop")


def plan_text(
    plan: Plan, findings: Iterable[Finding], *, batches: Rollouts | None = None, show: Show = mask
) -> str:
    document = plan_document(plan, findings, batches=batches, show=show)
    lines = [line for workflow in document["workflows"] for line in _workflow(workflow)]
    for title, differs in (("Differences from TripleO", True), ("Findings", False)):
        lines += _findings(title, [f for f in document["findings"] if f["differs_from_tripleo"] == differs])
    if "minor_update" in document:
        lines += _minor_update(document["minor_update"])
    return "\n".join([*lines, *_summary(document)]) + "\n"


def _line(indent: int, text: str) -> str:
    return " " * indent + printable(text)


def _heading(text: str, rule: str) -> Iterator[str]:
    yield from (printable(text), rule * len(printable(text)))


def _workflow(workflow: stored.WorkflowEntry) -> Iterator[str]:
    yield from _heading(f"{workflow['title']} ({workflow['name']})", "=")
    for title, items in wording.sources(workflow):
        yield from _section(title, (_line(2, item) for item in items))
    for role in workflow["roles"]:
        yield ""
        yield from _heading(f"Role {role['name']}, on hosts {role['hosts']}: {wording.strategy(role)}", "-")
        yield from _role(role)
    yield ""


def _role(role: stored.RoleEntry) -> Iterator[str]:
    if drivers := wording.drivers(role):
        yield from _section("Drivers", [_line(2, drivers)])
    if role["rollout"]:
        yield from _section("Batches", _batches(role["rollout"]))
    if not role["steps"]:
        yield "No task of the templates runs here."
    steps = {step["id"]: step for step in role["steps"]}
    seen: set[str] = set()
    for stage in role["stages"] if steps else ():
        if stage in steps:
            note = wording.step_note(steps[stage])
            yield from _section(stage + (f", {note}" if note else ""), _step(steps[stage], seen))
        elif stage != RESTART:
            yield from _section(stage, [_line(2, wording.STAGE_NOTES[stage])])
        else:
            units = dict.fromkeys(
                entry["target"] for entry in role["outages"] if entry["started_in"] == stage
            )
            yield from _section(
                stage, (_line(2, f"{unit}: started by Upstep, if it ran before") for unit in units)
            )
    down = dict.fromkeys(_line(2, f"{entry['target']}: {wording.outage(entry)}") for entry in role["outages"])
    yield from _section("Down", down)
    yield from _section("May restart", (_line(2, f"{it.what}: {it.why}") for it in risks(role) if steps))
    yield from _section("Notes", (_line(2, note) for note in role["notes"]))
    yield from _section("Tasks that do not run", _omissions(role["not_run"]))
    yield from _section("Needs", map(_need, role["needs"]))


def _section(title: str, lines: Iterable[str]) -> list[str]:
    body = list(lines)
    return ["", printable(title), *body] if body else []


def _batches(rollout: Rollout) -> Iterator[str]:
    yield from [_line(2, rollout["note"])] if "note" in rollout else ()
    for refusal in rollout.get("refusals", ()):
        first, *rest = refusal.splitlines()
        yield from (
            _line(2, f"With these settings a run is refused: {first}"),
            *(_line(4, line.strip()) for line in rest),
        )
    if "excluded" in rollout:
        yield _line(2, f"excluded: {', '.join(rollout['excluded'])}")
    if not rollout["batches"]:
        yield "  The inventory has no host for this role."
        return
    for title, batches in wording.rounds(rollout):
        if title:
            yield f"  {title}:"
        for number, hosts in enumerate(batches, 1):
            yield _line(4 if title else 2, f"batch {number}: {hosts}")


def _step(step: stored.StepEntry, seen: set[str]) -> Iterator[str]:
    """``seen`` has the tasks that earlier steps have shown in full."""
    open_blocks: Sequence[stored.BlockEntry] = ()
    for task in step["tasks"]:
        for depth, block in enumerate(task["blocks"]):
            if task["blocks"][: depth + 1] != open_blocks[: depth + 1]:
                title = f"{block['name'] or 'in ' + task['service']} ({place(block)})"
                yield from _entry(depth, block["section"], title, _details(block, block["when"]))
        open_blocks = task["blocks"]
        inherited = sum(len(block["when"]) for block in open_blocks)
        title, details = (
            f"{task['name']} ({place(task)})",
            [*_action(task), *_details(task, task["when"][inherited:])],
        )
        if repr(task) in seen:
            title, details = f"{title}, as before", []
        seen.add(repr(task))
        label = "(never)" if wording.waking_tags(task) else task["kind"].upper()
        yield from _entry(len(open_blocks), label, title, details)


def _entry(depth: int, label: str, title: str, details: Iterable[str]) -> Iterator[str]:
    margin = "  " + "| " * depth
    yield f"{margin}{label:{len(_DETAIL)}}{printable(title)}"
    yield from (margin + _DETAIL + _line(len(text) - len(text.lstrip(" ")), text) for text in details)


def _action(task: stored.TaskEntry) -> Iterator[str]:
    if tags := wording.waking_tags(task):
        yield f"runs only with --tags {' or '.join(tags)}"
        return
    lines = wording.call(task, width=_WIDTH)
    shown = lines if len(lines) <= _MOST_LINES + 1 else lines[:_MOST_LINES]
    yield from shown
    if shown is not lines:
        yield f"  ... {len(lines) - len(shown)} more lines"
    if any(entry["target"].rpartition(" ")[2] not in " ".join(shown) for entry in task["effects"]):
        yield f"effect: {wording.effects(task)}"


def _details(entry: stored.TaskEntry | stored.BlockEntry, when: Sequence[str | bool]) -> Iterator[str]:
    if when:
        yield f"when: {wording.condition(when)}"
    for key, value in entry["keywords"].items():
        if key in _NOTABLE_KEYWORDS or key.startswith("with_"):
            yield shortened(f"{key}: {wording.literal(value)}", _WIDTH)
    for used in entry["parameters"]:
        value = shortened(wording.literal(used["value"]), _WIDTH // 2)
        yield f"{used['name']} = {value} ({wording.parameter_source(used)})"
    for repair in entry["repairs"]:
        before, after = (shortened(text, _WIDTH // 2) for text in (repair["before"], repair["after"]))
        yield f"repaired ({repair['kind']}): {before} -> {after or 'removed'}"


def _omissions(omissions: Iterable[stored.OmissionEntry]) -> Iterator[str]:
    for task in omissions:
        yield _line(2, f"{task['name']} ({place(task)})")
        yield _line(4, f"{task['reason']}, in {task['key']} of {task['service']}: {task['detail']}")


def _need(need: stored.NeedEntry) -> str:
    users = wording.some(wording.places(need["users"]), 1)
    return _line(2, f"{need['kind']} {need['name']}, {wording.provider(need)} ({users})")


def _findings(title: str, findings: Sequence[stored.FindingEntry]) -> Iterator[str]:
    if not findings:
        return
    yield from _heading(title, "=")
    for group in wording.by_rule(findings):
        first = group[0]
        yield ""
        yield f"{first['severity']} {first['rule']}{', accepted' if first['accepted'] else ''} ({len(group)})"
        for found, following in zip(group, [*group[1:], None], strict=True):
            yield _line(2, f"{place(found)}: {found['message']}")
            if not following or following["fix"] != found["fix"]:
                yield _line(4, f"Fix: {found['fix']}")
    yield ""


def _minor_update(outline: minor_update.Outline) -> Iterator[str]:
    yield from _heading(f"{minor_update.TITLE} ({minor_update.NAME})", "=")
    parts = (f"{at}. {part['title']} ({part['command']})" for at, part in enumerate(outline["parts"], 1))
    yield from _section("For you, before it", (_line(2, text) for text in outline["before"]))
    yield from _section("Its parts", (_line(2, text) for text in parts))
    yield from _section("For you, after it", (_line(2, text) for text in outline["after"]))
    yield ""


def _summary(document: stored.Document) -> Iterator[str]:
    yield from _heading("Summary", "=")
    for workflow in document["workflows"]:
        roles = [f"{role['name']} {counted(wording.task_count(role), 'task')}" for role in workflow["roles"]]
        yield _line(0, f"{workflow['name']}, plan {workflow['digest']}: {', '.join(roles)}")
    yield f"{wording.tally(document['findings']).capitalize()}."
