"""Each host runs the same tasks with the same arguments under our playbook as under TripleO's layout."""

import itertools

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._plan.order.placement import order_note
from support import releases
from support.shared import needs_shared
from support.traces import Stage

pytestmark = needs_shared
long = pytest.mark.long
SYSTEM_UPGRADE = "all,system_upgrade"


def text(value):
    """Arguments written as key=value are text, where ours may be numbers or booleans."""
    if isinstance(value, dict):
        return {key: text(item) for key, item in sorted(value.items())}
    return [text(item) for item in value] if isinstance(value, list) else str(value).strip()


def calls(events, unnamed):
    for event in events:
        name = bytes.fromhex(event["name"]).decode()
        head = (
            event["key"],
            event["release"],
            event["step"],
            "" if name in unnamed else name,
            event["module"],
        )
        arguments = text({key: value for key, value in event["arguments"].items() if key != "warn"})
        # The templates' own Ansible made one call of a loop over packages, as our repair does.
        if event["module"] == "yum" and isinstance(arguments.get("name"), list):
            yield from ((*head, {**arguments, "name": package}) for package in arguments["name"])
        else:
            yield (*head, arguments)


def in_template_order(events):
    steps = itertools.groupby(events, key=lambda event: (event["key"], event["release"], event["step"]))
    return [event for _, step in steps for event in sorted(step, key=lambda event: event["position"])]


@pytest.mark.parametrize(
    ("release", "role", "workflow", "tags"),
    [
        ("ocata", "Compute", "upgrade", "all"),
        pytest.param("queens", "Compute", "upgrade", "all", marks=long),
        pytest.param("train", "Compute", "upgrade", "all", marks=long),
        pytest.param("ocata", "Controller", "upgrade", "all", marks=long),
        pytest.param("queens", "Controller", "upgrade", "all", marks=long),
        pytest.param("train", "Controller", "upgrade", "all", marks=long),
        pytest.param("train", "Compute", "upgrade", SYSTEM_UPGRADE, marks=long),
        pytest.param("train", "Compute", "update", "all", marks=long),
        pytest.param("queens", "Compute", "update", "all", marks=long),
        pytest.param("queens", "Compute", "fast_forward", "all", marks=long),
    ],
)
def test_each_host_runs_what_it_ran_under_tripleo(tmp_path, release, role, workflow, tags):
    options = ["--role", role, "--workflow", workflow, *releases.without_lifecycle(tmp_path)]
    (procedure,) = releases.compilation(release, *options).plan.procedures
    tasks = [found.task for _, found in procedure.occurrences()]
    unnamed = {f"{task.label} in {task.service}" for task in tasks if not task.name}
    late = {(step.key, str(step.number)) for step in procedure.steps if step.late}
    stage = Stage(release, role, workflow, tmp_path, tags)

    ours, on_newest, theirs = stage.ours("oldest"), stage.ours("newest"), stage.tripleo()

    for host in stage.hosts:
        expected = in_template_order(theirs[host])
        if expected != theirs[host]:
            assert any(map(order_note, procedure.lists)), "the plan does not announce that its order differs"
        in_range = [event for event in ours[host] if (event["key"], event["step"]) not in late]
        assert list(calls(in_range, unnamed)) == list(calls(expected, ()))
        # Arguments that hold a whole result differ from core to core.
        assert [call[:-1] for call in calls(on_newest[host], ())] == [
            call[:-1] for call in calls(ours[host], ())
        ]
        print(
            f"{release} {workflow} {host}: {len(expected)} calls, "
            f"and {len(ours[host]) - len(in_range)} in late steps"
        )
    first, second = (list(calls(ours[host], unnamed)) for host in stage.hosts)
    assert first and second and first != second, "the hosts' answers should lead them different ways"
