"""The default gate. answer.txt is what a real host said; record.sh has what was done to it."""

import base64
from dataclasses import replace
from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._model import change_words
from ansible_collections.upstep.openstack.plugins.module_utils._model.snapshot import (
    Container,
    Snapshot,
    Unit,
)
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look import changes, gate, watch
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.camera import Camera, Comparison

ANSWER = Path(__file__).with_name("answer.txt").read_text()
FAULTS = [
    "container exits has exited with status 137",
    "container sickens is unhealthy",
    "container timed is unhealthy",
    "unit dies has failed (signal)",
    "unit loops keeps restarting",
    "unit stopped is inactive",
]
WEB = Unit("web", "loaded", "active", "running", "enabled", started="1", age=1000)
DEAD = {"active": "inactive", "sub": "dead"}
BOX = Container("box", "docker", "box:1", "sha256:1", "running", started="1", age=1000, policy="always")


def camera(text):
    return Camera(
        lambda *_: {"stdout": f"Hello\nupstep-output\n{base64.b64encode(text.encode()).decode()}"}, "/s"
    )


def judged(text=ANSWER, **expected):
    seen = camera(text).take_last("m")
    return sorted(map(str, gate.faults(seen.first, seen.samples, gate.Expectations(0, **expected))))


def host(*services, **rest):
    of = {kind: {one.name: one for one in services if isinstance(one, kind)} for kind in (Unit, Container)}
    return Snapshot(units=of[Unit], containers=of[Container], **rest)


def verdict(before, *samples):
    return [str(fault) for fault in gate.faults(before, samples, gate.Expectations(5))]


def test_only_what_ran_and_is_still_meant_to_run_counts():
    assert judged() == FAULTS


def test_what_was_broken_before_is_a_note():
    assert gate.already_broken(camera(ANSWER).take_last("m").first) == ["unit broken has failed"]


def test_the_operator_and_the_plan_can_let_a_service_go():
    assert judged(may_stop=["dies.service", "s*", "timed"], retired=["loops"]) == FAULTS[:1]


def test_a_unit_that_the_plan_started_counts_whatever_it_is():
    assert judged(started=["once"]) == sorted([*FAULTS, "unit once is inactive"])


def test_older_systemd_and_podman_give_the_same_verdict():
    older = ANSWER.replace("\tNRestarts=0", "").replace("State.Health.", "State.Healthcheck.")
    assert older != ANSWER
    assert judged(older) == FAULTS


def test_the_changes_are_what_was_done():
    found = changes.changes_in(camera(ANSWER).take_last("m"))
    assert found["packages"] == [{"name": "lab-web.noarch", "before": "0-1", "after": "1-1"}]
    assert change_words.describe(found).startswith(
        "1 package (lab-web.noarch 0-1 to 1-1), 1 image (well to web:1 faf54f136167), "
        "4 files (/etc/deleted removed, /etc/edited,"
    )


def test_another_runs_first_snapshot_is_not_used():
    assert camera(ANSWER).take_last("another").first is None


def test_logs_have_no_passwords():
    logs = camera("[systemd:web]\n cannot reach mysql://nova:walrus@db/nova\n [x]\nend\n").logs(
        ["systemd:web"]
    )
    assert "walrus" not in str(logs)
    assert len(logs["systemd:web"]) == 2


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        ({}, {}, True),
        ({"file_state": "static"}, {}, True),
        ({"file_state": "disabled"}, {}, True),
        ({"type": "dbus", "on_demand": True}, {}, True),
        ({"on_demand": True}, {"active": "failed"}, True),
        ({"on_demand": True}, {}, False),
        ({"type": "dbus", "on_demand": True, "file_state": "static"}, {}, False),
        ({"name": "user@1000"}, {}, False),
        ({"restarts": 9, "age": 2}, {}, False),
        ({}, {"clustered": True}, False),
    ],
)
def test_which_stopped_units_count(before, after, counts):
    old = replace(WEB, **before)
    assert bool(verdict(host(old), host(replace(old, **{**DEAD, **after})))) == counts


@pytest.mark.parametrize(("state", "expected"), [("disabled", []), ("enabled", ["unit web is inactive"])])
def test_a_static_unit_goes_with_the_unit_that_needed_it(state, expected):
    parent = replace(WEB, name="parent", type="oneshot", sub="exited")
    child = replace(WEB, file_state="static", needed_by=("parent",))
    after = host(replace(child, **DEAD), replace(parent, file_state=state, **DEAD))
    assert verdict(host(parent, child), after) == expected


def test_what_was_started_by_hand_need_not_survive_a_boot():
    unit, box = replace(WEB, file_state="disabled"), replace(BOX, policy="")
    after = [replace(unit, **DEAD), replace(box, state="exited")]
    assert len(verdict(host(unit, box), host(*after))) == 2
    assert verdict(host(unit, box), host(*after, boot="another")) == []


@pytest.mark.parametrize(
    ("before", "after", "counts"),
    [
        ({}, {"state": "restarting"}, True),
        ({"health": "healthy"}, {"health": "starting"}, True),
        ({"health": "healthy"}, {"health": ""}, False),
        ({"health": "unhealthy"}, {}, False),
        ({"health": "unhealthy"}, {"state": "exited"}, True),
        ({}, {"state": "exited", "policy": ""}, False),
        (
            {"name": "neutron-haproxy-qrouter-0b6c2d1e-1111-2222-3333-444455556666"},
            {"state": "exited"},
            False,
        ),
    ],
)
def test_which_containers_count(before, after, counts):
    old = replace(BOX, **before)
    assert bool(verdict(host(old), host(replace(old, **after)))) == counts


def test_a_program_that_gives_no_answer_has_removed_nothing():
    docker = replace(WEB, name="docker", on_demand=True)
    assert verdict(host(BOX, docker), host(docker, silent={"docker"})) == ["program docker gives no answer"]
    assert verdict(host(WEB), host(silent={"systemctl"})) == ["program systemctl gives no answer"]


class Living:
    """A host on which `web` was just started, with a clock of its own."""

    def __init__(self, life):
        self.life, self.now = life, 0

    def take_last(self, mark, *, watch, units):
        early = host(replace(WEB, **self.life(self.now)))
        self.now += watch + 1
        return Comparison(host(WEB), [early, host(replace(WEB, **self.life(self.now)))], [], [], True)

    def watched(self):
        found = watch.watch(self, "m", gate.Expectations(5), 120, lambda: self.now)[1]
        return [str(fault) for fault in found]


@pytest.mark.parametrize("counted", [True, False])
@pytest.mark.parametrize("period", [1, 4, 9, 14])
def test_a_slow_crash_loop_fails(period, counted):
    def life(now):
        return {"started": f"at {now // period}", "age": now % period, "restarts": now // period * counted}

    assert Living(life).watched() == ["unit web keeps restarting"]


def test_a_loop_that_began_during_converge_fails_with_a_period_of_most_of_a_minute():
    living = Living(lambda now: {"started": f"at {(now + 20) // 50}", "age": (now + 20) % 50, "restarts": 2})
    assert living.watched() == ["unit web keeps restarting"]


def test_a_service_that_crashed_until_its_database_came_back_passes():
    def life(now):
        return {"started": f"at {min(now, 90)}", "age": max(0, now - 90), "restarts": 1}

    living = Living(life)
    assert living.watched() == []
    assert living.now >= 150


@pytest.mark.parametrize(("age", "seconds"), [(0, 19), (100, 1)])
def test_a_good_service_is_watched_no_longer_than_it_must_be(age, seconds):
    living = Living(lambda now: {"started": "2", "age": age + now})
    assert (living.watched(), living.now) == ([], seconds)


def test_a_dead_unit_fails_soon():
    living = Living(lambda now: DEAD)
    assert (living.watched(), living.now) == (["unit web is inactive"], 19)
