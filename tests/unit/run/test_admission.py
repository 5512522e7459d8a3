"""Seeded runs of the one scheduler, judged by the operator's settings, not by the schedule made of them."""

import random
from collections import Counter
from dataclasses import dataclass

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._model.stages import (
    BATCHED,
    LOCKSTEP,
    ROLLING,
)
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.model import (
    Host,
    Round,
    Stage,
)
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.options import Options
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.schedule import admission
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.schedule.groups import (
    Quorum,
    Rules,
    schedule,
)

RUNS = 4000
EARLY = Round("upgrade_batch_tasks step 1", BATCHED, 0)
STEPS = [Round(f"step {number}", LOCKSTEP, number) for number in (1, 2)]
ROLL = Round(ROLLING, ROLLING, 9)


def count(size, hosts):
    return max(1, hosts * int(size[:-1]) // 100 if size.endswith("%") else int(size))


@dataclass
class Site:
    hosts: dict
    rules: dict

    @classmethod
    def random(cls, chance):
        hosts, rules = {}, {}
        for role in "ABC"[: chance.randint(1, 3)]:
            lockstep, racks = chance.random() < 0.25, chance.choice([0, 0, 2, 3])
            sizes = [chance.choice(["1", "2", "3", "5", "40%", "100%"]) for _ in range(2)]
            window, canary = chance.choice(["", sizes[1]]), chance.choice(["0", "1", "2", "30%"])
            rounds = [EARLY] * (chance.random() < 0.2) + (STEPS if lockstep else [ROLL])
            names = [f"{role}{number}" for number in range(chance.randint(1, 9))]
            for name in names:
                rack = f"rack {chance.randrange(racks)}" if racks and not lockstep else ""
                options = Options(LOCKSTEP if lockstep else ROLLING, sizes[0], window, canary, rack)
                state = "failed" if chance.random() < 0.05 else "untouched"
                hosts[name] = Host(
                    name, role, state, options, pending=[Stage(it.name, "", it) for it in rounds]
                )
            quorums = (Quorum("galera", frozenset(names)),) * (chance.random() < 0.3)
            rules[role] = Rules(chance.random() < 0.7, quorums, needs_batches=chance.choice(["", "", "why"]))
        return cls(hosts, rules)

    def of(self, role):
        return [name for name, host in self.hosts.items() if host.role == role]


class Simulation:
    def __init__(self, seed):
        self.chance = chance = random.Random(seed)
        self.site = Site.random(chance)
        self.budget = chance.choice([0, 0, 1, 3])
        self.deadline, self.stop_at = (
            chance.choice([None, None, None, chance.uniform(0, 20)]) for _ in range(2)
        )
        self.fails, self.loses = chance.choice([0, 0, 0.1]), chance.choice([0, 0, 0, 0.05])
        self.down = {name for name, host in self.site.hosts.items() if host.state == "failed"}
        groups = schedule(self.site.hosts.values(), self.site.rules)
        self.state = admission.State(groups, self.budget, self.deadline, down=set(self.down))
        self.rounds = {
            name: [stage.round for stage in host.pending] for name, host in self.site.hosts.items()
        }
        self.now, self.running, self.failed, self.lost = 0, {}, [], []
        self.rolled, self.ended, self.in_lockstep, self.seen = Counter(), Counter(), False, set()

    def run(self):
        while True:
            if self.stop_at is not None and self.now >= self.stop_at:
                self.state.stop = "Stop."
            answers = {name: admission.admit(self.state, name, self.now) for name in self.site.hosts}
            started, answer = admission.start_all_that_may(self.state, self.now)
            assert [name for name, it in answers.items() if it.verdict == "go"] == started[:1]
            for name in started:
                self.start(name)
            if not self.running:
                return self.judge_the_end(answer)
            self.in_lockstep = all(round_.style == LOCKSTEP for round_, _ in self.running.values())
            self.end(min(self.running, key=lambda name: self.running[name][1]))

    def start(self, name):
        host, round_ = self.site.hosts[name], self.rounds[name].pop(0)
        assert not self.is_halted(), "a host started after the run had to end"
        stopped = any(moment is not None and self.now >= moment for moment in (self.stop_at, self.deadline))
        assert not stopped or (self.in_lockstep and round_.style == LOCKSTEP), "a host started after a stop"
        assert {other for other, _ in self.running.values()} <= {round_}, "two rounds overlap"
        waiting = (it for other, left in self.rounds.items() if other not in self.failed for it in left)
        assert all(it.position >= round_.position for it in waiting), (
            "a round began before the last had ended"
        )
        if round_.style != LOCKSTEP:
            self.judge_the_limits(host, round_)
        self.running[name] = round_, self.now + self.chance.uniform(0.5, 4)

    def judge_the_limits(self, host, round_):
        options, peers, others = host.options, self.site.of(host.role), list(self.running)
        assert {self.site.hosts[other].role for other in others} <= {host.role}, "two roles overlap"
        assert {self.site.hosts[other].options.domain for other in others} <= {options.domain}, "two racks"
        size = 1 if options.strategy == LOCKSTEP else count(options.window or options.batch, len(peers))
        canary = 0 if options.canary == "0" or round_ != ROLL else count(options.canary, len(peers))
        if round_ == ROLL:
            self.rolled[host.role] += 1
            if canary and not self.ended[host.role]:
                assert self.rolled[host.role] <= canary, "a host went before the canary was through"
                size = min(size, canary) if options.window else canary
        assert len(others) < size, "too many hosts at once"
        if others and not (
            options.window and round_ == ROLL and not self.site.rules[host.role].needs_batches
        ):
            quorum = self.site.rules[host.role].quorums
            assert quorum or self.last_start == self.now, "a batch slid"
        elif others and self.last_start < self.now:
            self.seen.add("slid")
        self.last_start = self.now
        if self.site.rules[host.role].quorums and options.strategy == ROLLING and host.name not in self.down:
            away = {host.name, *others, *self.down} & set(peers)
            assert len(away) == 1 or len(peers) - len(away) > len(peers) / 2, "quorum was lost"

    def end(self, name):
        round_, self.now = self.running.pop(name)
        self.ended[self.site.hosts[name].role] += round_ == ROLL
        luck = self.chance.random()
        self.down.discard(name)
        if luck < self.loses:
            self.lost.append(name)
            self.state.halt = f"{name} became unreachable."
        if luck < self.loses + self.fails:
            self.failed.append(name)
            self.down.add(name)
        admission.end(self.state, name, failed=name in self.failed)

    def is_halted(self):
        hosts = [self.site.hosts[name] for name in self.failed]
        strict = (
            host.options.strategy == LOCKSTEP or not self.site.rules[host.role].allows_failures
            for host in hosts
        )
        return bool(self.lost) or len(self.failed) > self.budget or any(strict)

    def judge_the_end(self, answer):
        left = [name for name, rounds in self.rounds.items() if rounds and name not in self.failed]
        assert bool(left) == (answer is not None)
        if left:
            assert answer.verdict == "hold", "it waits, and no host is under way"
            stopped = any(
                moment is not None and self.now >= moment for moment in (self.stop_at, self.deadline)
            )
            assert (
                self.is_halted()
                or (stopped and answer.asked_for)
                or (self.down and "quorum" in answer.reason)
            )
        kind = (
            "lost" if self.lost else "failed" if self.is_halted() else "whole" if not left else answer.reason
        )
        return {*self.seen, "quorum" if "quorum" in kind else "deadline" if "deadline" in kind else kind}


def test_no_limit_is_ever_passed_and_no_run_deadlocks():
    seen = Counter()
    for seed in range(RUNS):
        try:
            seen.update(Simulation(seed).run())
        except AssertionError as error:
            pytest.fail(f"seed {seed}: {error}")
    assert seen.keys() == {"whole", "failed", "lost", "Stop.", "deadline", "quorum", "slid"}
    assert min(seen.values()) >= 5, seen


def test_a_window_is_kept_full():
    hosts = [
        Host(f"h{number}", "A", options=Options(window="3", canary="0"), pending=[Stage("", "", ROLL)])
        for number in range(5)
    ]
    state = admission.State(schedule(hosts, {"A": Rules()}))
    assert admission.start_all_that_may(state, 0)[0] == ["h0", "h1", "h2"]
    admission.end(state, "h1")
    started, answer = admission.start_all_that_may(state, 0)
    assert (started, answer.verdict, answer.reason) == (["h3"], "wait", "for a place in the window of 3")
