"""Generated conditions select the same steps in the plan as in Ansible's own evaluation of each step."""

import itertools
import random

import pytest
from support.cores import CORES, ask
from support.plans import debug, procedure_of

SEED, TASKS = 4, 70
STEPS = range(6)
WORLDS = [
    {"flag": flag, "out": {"text": text}} for flag, text in itertools.product((True, False), ("", "hi"))
]
OTHER_TESTS = [
    "flag",
    "flag|bool",
    "out.text",
    "out.text == 'hi'",
    "out.text|length > 0",
    "out.text is search('h')",
]


def step_test(rng):
    a, b = rng.choice(STEPS), rng.choice(STEPS)
    number = rng.choice(["step|int", "step | int", "(step|int)", "( step | int )", "step|default(0)|int"])
    operator = rng.choice(["==", "==", "!=", "<", "<=", ">", ">="])
    return rng.choice(
        [
            *[f"{number} {operator} {a}"] * 4,
            f"{a} {operator} {number}",
            f"{a} <= {number} < {b}",
            f"step == '{a}'",
            f'step != "{a}"',
            f"step == {a}",
            f"step in ['{a}', '{b}']",
            f"{number} in ({a}, {b})",
            f"{number} not in [{a}, {b}]",
            f"{number} in range({a}, {b})",
            f"{number} % 2 == {a % 2}",
            f"{number} + 1 == {a}",
            f"{number} is {rng.choice(['odd', 'even', f'eq({a})', f'not ge({a})'])}",
            f"step is match('[{a}{b}]')",
            number,
        ]
    )


def condition(rng, depth, *, pure):
    if depth == 0 or rng.random() < 0.3:
        if pure or rng.random() < 0.6:
            return step_test(rng)
        return rng.choice([*OTHER_TESTS, "step|int == out.text|length", "step is version('2', '>')"])
    left, right, third = (condition(rng, depth - 1, pure=pure) for _ in range(3))
    return rng.choice(
        [
            f"{left} or {right}",
            f"{left} and {right}",
            f"({left}) and\n ({right})",
            f"({left} or {right}) and {third}",
            f"not {left}",
            f"not ({left})",
            f"(({left}) if ({right}) else ({third}))",
        ]
    )


def generate(rng, name):
    """A task within up to two blocks, all its conditions, and whether they read the step alone."""
    pure = rng.random() < 0.4
    clauses = [condition(rng, 2, pure=pure) for _ in range(rng.choice([1, 1, 2]))]
    body = debug(name, when=clauses[0] if len(clauses) == 1 else list(clauses))
    for _ in range(rng.choice([0, 0, 1, 2])):
        section = rng.choice(["block", "rescue", "always"])
        body = {"block": [debug("filler")], section: [body]}
        if rng.random() < 0.6:
            body["when"] = condition(rng, 1, pure=pure)
            clauses.insert(0, body["when"])
    return body, clauses, pure


@pytest.fixture(scope="module")
def generated():
    rng = random.Random(SEED)
    tasks = {f"task {number}": generate(rng, f"task {number}") for number in range(TASKS)}
    procedure = procedure_of([body for body, _, _ in tasks.values()])
    remainders = {
        (found.task.name, step.number): found.remaining_when for step, found in procedure.occurrences()
    }
    moments = [
        (name, step, {**world, "step": str(step)})
        for name, (_, _, pure) in tasks.items()
        for step in STEPS
        for world in WORLDS[: 1 if pure else None]
    ]
    # The oldest core is the reference, since it still takes conditions that give no boolean.
    answers = ask("oldest", "holds", [(tasks[name][1], variables) for name, _, variables in moments])
    assert all(isinstance(answer, bool) for answer in answers)
    assert 0.1 < sum(answers) / len(answers) < 0.8
    return tasks, remainders, list(zip(moments, answers, strict=True))


@pytest.mark.parametrize("core", CORES)
def test_a_task_runs_exactly_when_ansible_would_run_it(generated, core):
    tasks, remainders, truths = generated
    cases = [(remainders.get((name, step), [False]), variables) for (name, step, variables), _ in truths]
    for ((name, _, variables), truth), case, ours in zip(
        truths, cases, ask(core, "holds", cases), strict=True
    ):
        assert ours == truth, f"{tasks[name][1]} became {case[0]} under {variables}"


def test_a_condition_on_the_step_alone_leaves_nothing_behind(generated):
    tasks, remainders, _ = generated
    assert {remainder for (name, _), remainder in remainders.items() if name in tasks and tasks[name][2]} == {
        ()
    }
