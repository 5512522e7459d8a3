"""Every way in which a folder's run under Upstep differs from one under its own playbooks, with the reason.

Each rule takes out only what it names. What is left must be equal: module, arguments, step and its type,
release, delegation, privilege and environment, in order.
"""

from .inventories import UNDERCLOUD

_SETTING_VARIABLES = {
    ("include_vars", "global_vars.yaml"),
    ("include_vars", "FOLDER/group_vars/overcloud.json"),
}
_COMPARED = ("module", "arguments", "step", "release", "delegate_to", "become", "environment")


def _without(traces, unwanted):
    return {host: [event for event in events if not unwanted(event)] for host, events in traces.items()}


def _sets_variables(event):
    return (event["module"], event["arguments"].get("_raw_params")) in _SETTING_VARIABLES


def health_gate(theirs, ours):
    """Upstep ends a host's stages with its health gate. TripleO has none."""
    ours = {
        host: events[:-1] if [e["module"] for e in events[-1:] if e["upsteps"]] == ["command"] else events
        for host, events in ours.items()
    }
    return theirs, ours


def node_data_written_once(theirs, ours):
    """TripleO writes group_vars/overcloud.json in each playbook, through any host; Upstep once in a run."""

    def writes(event):
        return event["module"] == "tripleo_all_nodes_data"

    counts = [sum(writes(event) for events in side.values() for event in events) for side in (theirs, ours)]
    assert counts[1] == min(counts[0], 1)
    return _without(theirs, writes), _without(ours, writes)


def variables_loaded_once(theirs, ours):
    """Each of TripleO's playbooks has each host load the variables. Upstep's pre-flight does so for all."""

    def files(side):
        events = (event for events in side.values() for event in events)
        return {event["arguments"]["_raw_params"] for event in events if _sets_variables(event)}

    assert files(theirs) <= files(ours)
    return _without(theirs, _sets_variables), _without(ours, _sets_variables)


def facts_gathered_by_a_task(theirs, ours):
    """Where a later playbook's play gathers facts, which is not recorded, Upstep has a task for it."""
    return theirs, _without(ours, lambda event: (event["name"], event["module"]) == ("Gather facts", "setup"))


def hints_for_resuming(theirs, ours):
    """These messages are printed once for each play: under TripleO for all roles, under Upstep for each."""

    def is_hint(event):
        return event["module"] == "debug" and str(event["arguments"].get("msg")).startswith(
            "Use --start-at-task"
        )

    return _without(theirs, is_hint), _without(ours, is_hint)


def releases_from_the_plan(theirs, ours):
    """The playbook loops over ffu_releases, whose order today's filter `difference` loses. Upstep's stages
    are in the releases' order whatever it holds."""

    def is_the_list(event):
        return event["module"] == "set_fact" and "ffu_releases" in event["arguments"]

    return _without(theirs, is_the_list), _without(ours, is_the_list)


def undercloud_left_alone(theirs, ours):
    """A workflow for the nodes runs nothing on the undercloud. In an upgrade the plan lists those plays."""
    assert UNDERCLOUD not in ours
    return {host: events for host, events in theirs.items() if host != UNDERCLOUD}, ours


def _call(event):
    # Upstep gives a task its origin and its secrets as variables, hides its output if it has a secret,
    # and drops the retired `warn`.
    arguments = {
        key: value
        for key, value in event["arguments"].items()
        if key not in ("upstep_origin", "_ansible_no_log", "warn") and not key.startswith("upstep_secret_")
    }
    return {key: event[key] for key in _COMPARED} | {"arguments": arguments}


def explained(theirs, ours, workflow):
    """Both sides' calls by host, less the listed differences."""
    rules = [health_gate, node_data_written_once, variables_loaded_once]
    if not workflow.startswith("external_"):
        rules.append(undercloud_left_alone)
    if workflow == "upgrade":
        rules += [facts_gathered_by_a_task, hints_for_resuming]
    if workflow == "fast_forward":
        rules.append(releases_from_the_plan)
    for rule in rules:
        theirs, ours = rule(theirs, ours)
    return [
        {host: list(map(_call, events)) for host, events in side.items() if events} for side in (theirs, ours)
    ]
