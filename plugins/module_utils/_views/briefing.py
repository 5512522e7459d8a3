"""A workflow in a few plain sentences, for those who must approve it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from .._base.phrases import listing
from .._base.yaml_text import has_jinja
from .._model.workflows import CONVERGE, UPDATE, WORKFLOWS
from .._plan.roles import EXTERNAL_ROLE
from . import document_format as stored
from .plan_grid import rows_of
from .risks import risks, usual_name
from .wording import counted, driver_names

_TITLES = {"haproxy": "HAProxy", "rabbitmq": "RabbitMQ", "nova": "nova"}
_NO_CONVERGE = (
    "Nothing applies the new configuration and containers on {}. Give a config-download folder or "
    "upstep_converge_tasks. A role from a roles file is refused without one."
)


def briefing(workflow: stored.WorkflowEntry) -> dict[str, list[str]]:
    """The answers, by their questions."""
    roles = sorted((it for it in workflow["roles"] if it["steps"]), key=_strategy)
    budget = next((it["rollout"].get("max_failures") for it in roles if it["rollout"]), None)
    limit = (
        f"Up to {budget} of the hosts may fail, but none of the control plane. After that"
        if budget
        else "Then"
    )
    return {
        "Which hosts": [_order(roles)],
        "What goes down": list(map(_outage, roles)),
        "What guards them": list(_guards(workflow, roles)),
        "If a host fails": [
            f"It stays as it is, perhaps with services stopped. {limit} no further host starts. "
            "The same command resumes the run."
        ],
        "Can it be undone": [
            "Yes, with upstep undo, if you keep the previous folder and the old packages and images. "
            "It refuses a host whose database has changed, and cannot downgrade glibc, dbus or "
            "selinux-policy."
            if workflow["name"] == UPDATE.name
            else "No. The only way back is your backup."
        ],
    }


def refusals(workflow: stored.WorkflowEntry, findings: Sequence[stored.FindingEntry]) -> list[str]:
    errors = [
        found
        for found in findings
        if found["severity"] == "error" and not found["accepted"]
        if any(place["workflow"] == workflow["name"] for place in found["places"])
    ]
    told = [f"The tasks have {counted(len(errors), 'error')}. See the findings."] * bool(errors)
    by_text: dict[str, list[str]] = {}
    for role in workflow["roles"]:
        for text in role["rollout"].get("refusals", ()) if role["rollout"] else ():
            by_text.setdefault(" ".join(text.split()), []).append(role["name"])
    return [*told, *(f"{listing(names)}: {text}" for text, names in by_text.items())]


def lacking_converge(workflow: stored.WorkflowEntry) -> str:
    names = [
        role["name"]
        for role in workflow["roles"]
        if role["steps"] and CONVERGE in role["stages"]
        if not (role["rollout"] and role["rollout"].get("converge") == "tasks")
    ]
    return _NO_CONVERGE.format(listing(names)) if names else ""


def _strategy(role: stored.RoleEntry) -> str:
    return role["rollout"]["strategy"] if role["rollout"] else role["strategy"]


def host_count(roles: Sequence[stored.RoleEntry]) -> int:
    return sum(len(batch) for role in roles if role["rollout"] for batch in role["rollout"]["batches"])


def _order(roles: Sequence[stored.RoleEntry]) -> str:
    if [role["name"] for role in roles] == [EXTERNAL_ROLE]:
        return "The tasks run on the undercloud, and act on the overcloud from there."
    together = [role for role in roles if _strategy(role) == "lockstep"]
    parts = [f"{listing(map(_hosts, together))}, all together"] * bool(together)
    parts += [f"{_hosts(role)}, {_pace(role)}" for role in roles if role not in together]
    count = host_count(roles)
    head = f"{counted(count, 'host')}: " if count else "The plan has no inventory, so it has only the roles: "
    return f"{head}{'first ' * (len(parts) > 1)}{'; then '.join(parts)}."


def _hosts(role: stored.RoleEntry) -> str:
    count = host_count([role])
    return f"{count} of {role['name']}" if count else role["name"]


def _pace(role: stored.RoleEntry) -> str:
    if not (rollout := role["rollout"]) or not rollout["batches"]:
        return "a batch at a time"
    titles = rollout.get("titles") or [""] * len(rollout["batches"])
    sizes = [
        int(title.split()[2].rstrip(",")) if title.startswith("window of") else len(batch)
        for title, batch in zip(titles, rollout["batches"], strict=True)
    ]
    canary = "a canary and then " * (titles[0].startswith("canary") and len(sizes) > 1)
    return "one at a time" if max(sizes) == 1 else f"{canary}up to {max(sizes)} at a time"


def _outage(role: stored.RoleEntry) -> str:
    targets = (it["target"] for it in role["outages"])
    down = listing("what a variable names" if has_jinja(it) else usual_name(it) for it in targets)
    may = listing(risk.what for risk in risks(role))
    known = f"this stops: {down}" if down else "no task names a service that it stops"
    where = "On the overcloud" if role["name"] == EXTERNAL_ROLE else f"On each host of {role['name']}"
    unseen = sum(len(row.unseen) for row in rows_of(role, ""))
    return " ".join(
        [
            f"{where}, {known}.",
            *[f"This may restart: {may}."] * bool(may),
            *[f"The effect of {counted(unseen, 'role or command', 'roles or commands')} is unknown."]
            * bool(unseen),
        ]
    )


def _guards(workflow: stored.WorkflowEntry, roles: Sequence[stored.RoleEntry]) -> Iterator[str]:
    if not WORKFLOWS[workflow["name"]].is_guarded:
        yield "Only the health checks that you set."
        return
    for role in (role for role in roles if driver_names(role)):
        names = listing(_TITLES.get(name, name.capitalize()) for name in driver_names(role))
        yield f"Before and after each host of {role['name']}, Upstep checks {names}."
    yield "Every host must pass the health gate: each service and container that ran before must run again."
