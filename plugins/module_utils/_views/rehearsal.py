"""A rehearsal's result as text for people, and as JUnit for CI."""

from __future__ import annotations

from collections.abc import Iterator
from xml.etree import ElementTree

from .._model import rehearsal as model
from .wording import counted, printable

_CAUSES = {model.TEMPLATE: "a fault in the template", model.STAND_IN: "probably caused by a stand-in"}


def _at(place: model.Place) -> str:
    return f"{place['file']}:{place['line']}: {place['name']}"


def outage_words(outage: model.Outage) -> str:
    if outage["end"]:
        return f"down for {outage['seconds']} s, from {outage['step']} to {outage['end']}"
    if outage["retired"]:
        return f"stopped for good in {outage['step']}"
    return f"stopped in {outage['step']}, and left down" + " for converge" * (outage["kind"] != "unit")


def rehearsal_text(result: model.Result) -> str:
    lines = [line for trial in result["trials"] for line in _trial(trial)]
    lines += [_tally(trial) for trial in result["trials"]]
    return "".join(f"{' ' * (len(line) - len(line.lstrip()))}{printable(line)}\n" for line in lines)


def _trial(trial: model.Trial) -> Iterator[str]:
    ran = {(task["file"], task["line"]) for task in trial["tasks"] if task["ran"]}
    idle: dict[str, dict[str, None]] = {}
    for task in (task for task in trial["tasks"] if (task["file"], task["line"]) not in ran):
        idle.setdefault(task["condition"], {})[_at(task)] = None
    sections = {
        "Never ran": [it for why, tasks in idle.items() for it in (why, *(f"  {at}" for at in tasks))],
        "Stopped": [
            f"{it['kind']} {it['target']}: {outage_words(it)} ({_at(it)})" for it in trial["outages"]
        ],
        "Stand-ins that were called": [f"{name}: {count}" for name, count in trial["stand_ins"].items()],
        "Faults": [line for fault in trial["faults"] for line in _fault(fault)],
    }
    title = f"{trial['role']}, {trial['workflow']}, on a stand-in for {trial['system']}"
    yield from (title, "=" * len(title))
    for heading, lines in sections.items():
        yield from (heading, *(f"  {line}" for line in lines), "") if lines else ()


def _fault(fault: model.Fault) -> Iterator[str]:
    yield _at(fault)
    yield f"  {fault['kind']} in {fault['step']}; {_CAUSES[fault['cause']]}"
    yield from (f"  {line}" for line in fault["message"].splitlines()[-8:])


def _tally(trial: model.Trial) -> str:
    usual = {(task["file"], task["line"]) for task in trial["tasks"] if task["by_default"]}
    ran = {(task["file"], task["line"]) for task in trial["tasks"] if task["ran"]} & usual
    own = sum(fault["cause"] == model.TEMPLATE for fault in trial["faults"])
    steps = {task["step"] for task in trial["tasks"] if task["ran"]}
    sound = steps - {fault["step"] for fault in trial["faults"] if fault["kind"] == model.NOT_REPEATABLE}
    return (
        f"{trial['role']}, {trial['workflow']}: {len(ran)} of {counted(len(usual), 'task')} ran. "
        f"{len(sound)} of {counted(len(steps), 'step')} can run twice. "
        f"Faults: {own} in the templates, {len(trial['faults']) - own} of stand-ins."
    )


def rehearsal_junit(result: model.Result) -> str:
    """A template's fault is a failure, and a stand-in's is an error."""
    root = ElementTree.Element("testsuites", name="upstep rehearse")
    for trial in result["trials"]:
        suite = ElementTree.SubElement(
            root, "testsuite", name=printable(f"{trial['role']} {trial['workflow']}")
        )
        cases = {_key(task): _case(suite, task) for task in trial["tasks"]}
        for task in (task for task in trial["tasks"] if not task["ran"]):
            ElementTree.SubElement(cases[_key(task)], "skipped", message=printable(task["condition"]))
        for fault in trial["faults"]:
            case = cases[_key(fault)] if _key(fault) in cases else _case(suite, fault)
            tag = "failure" if fault["cause"] == model.TEMPLATE else "error"
            element = ElementTree.SubElement(case, tag, message=f"{fault['kind']}; {_CAUSES[fault['cause']]}")
            element.text = "\n".join(map(printable, fault["message"].splitlines()))
        tags = {"tests": ".", "failures": "failure", "errors": "error", "skipped": "skipped"}
        for name, tag in tags.items():
            suite.set(name, str(len(suite.findall(f"testcase/{tag}"))))
    ElementTree.indent(root)
    return ElementTree.tostring(root, encoding="unicode", xml_declaration=True) + "\n"


def _key(place: model.Place) -> tuple[str, str, int, str]:
    return place["step"], place["file"], place["line"], place["name"]


def _case(suite: ElementTree.Element, place: model.Place) -> ElementTree.Element:
    where = {"file": printable(place["file"]), "line": str(place["line"])}
    return ElementTree.SubElement(
        suite, "testcase", where, classname=place["step"], name=printable(_at(place))
    )
