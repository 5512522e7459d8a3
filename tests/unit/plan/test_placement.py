import pytest
from support.plans import debug, names_by_step, omissions_of, plan_of, procedure_of, source_role, steps_of

EVERY = [0, 1, 2, 3, 4, 5]
ANCHOR = debug("anchor", when="step|int == 0")


@pytest.mark.parametrize(
    ("keywords", "steps"),
    [
        ({"when": "step == '2'"}, [2]),
        ({"when": "step|int in range(1, 3)"}, [1, 2]),
        ({"when": "1 < step|int <= 3"}, [2, 3]),
        ({"when": "step|int not in [0, 1, 2]"}, [3, 4, 5]),
        ({"when": "{{ step }} == 4"}, [4]),
        ({"when": "(step|int == 1 or step|int == 4) and ready"}, [1, 4]),
        ({"when": "step|int == 1 or ready"}, EVERY),
        ({"when": "step|int == wanted"}, EVERY),
        ({"when": "'step|int == 1' in log"}, EVERY),
        ({"when": "step|int == 12"}, [12]),
        ({"when": "step|int == 2", "tags": "always"}, [2]),
        ({"tags": "common"}, EVERY),
        ({"tags": ["step1", "step3"]}, [1, 3]),
        ({}, EVERY),
    ],
)
def test_the_steps_of_a_task(keywords, steps):
    assert steps_of(procedure_of([ANCHOR, debug("task", **keywords)]), "task") == steps


def test_what_the_step_does_not_decide_stays_on_the_task():
    procedure = procedure_of([debug("task", when="step|int == 1 or (step|int == 2 and mode == 'a')")])
    assert [found.remaining_when for _, found in procedure.occurrences()] == [(), ("mode == 'a'",)]


def test_a_block_is_split_by_step_and_keeps_its_rescue_and_always():
    block = {
        "when": "step|int < 3",
        "block": [debug("one", when="step|int == 1"), debug("two", when="step|int == 2")],
        "rescue": [debug("mend")],
        "always": [debug("tidy")],
    }
    assert names_by_step(procedure_of([block])) == {
        0: ["tidy"],
        1: ["one", "mend", "tidy"],
        2: ["two", "mend", "tidy"],
    }


@pytest.mark.parametrize(("dialect", "steps"), [(None, []), ("tags", []), ("conditions", EVERY)])
def test_a_task_without_a_step_among_step_tags(dialect, steps):
    assert steps_of(procedure_of([debug("a", tags="step1"), debug("task")], dialect=dialect), "task") == steps


def test_each_task_that_does_not_run_has_its_reason():
    tasks = [
        debug("runs", tags="step1"),
        debug("no step"),
        debug("off", tags="step1", when=False),
        debug("late", tags="step7"),
        debug("skipped", tags="step0,validation"),
        {"name": "broken", "tags": "step1"},
    ]
    assert omissions_of(procedure_of(tasks, max_step=5, skipped_tags=("validation",))) == {
        "no step": "no-step",
        "off": "disabled",
        "late": "max-step",
        "skipped": "skipped-tag",
        "broken": "broken",
    }


def test_the_lists_of_an_upgrade_come_in_tripleos_order_with_late_steps_before_the_post_list():
    role = source_role(
        post_upgrade_tasks=[ANCHOR],
        upgrade_tasks=[debug("late", when="step|int == 6"), ANCHOR],
        upgrade_batch_tasks=[ANCHOR],
        pre_upgrade_rolling_tasks=[ANCHOR],
    )
    assert [step.id for step in plan_of(role).procedures[0].steps] == [
        "pre_upgrade_rolling_tasks step 0",
        "upgrade_batch_tasks step 0",
        "upgrade_tasks step 0",
        "upgrade_tasks step 6",
        "post_upgrade_tasks step 0",
    ]


@pytest.mark.parametrize(
    ("role", "strategy"),
    [
        ({"tags": ["primary"]}, "lockstep"),
        ({"services": ["nova_conductor"]}, "lockstep"),
        ({"services": ["rabbitmq"]}, "lockstep"),
        ({"services": ["nova_compute", "mysql_client"]}, "rolling"),
    ],
)
def test_the_default_strategy(role, strategy):
    assert plan_of(source_role(**role, upgrade_tasks=[ANCHOR])).procedures[0].strategy == strategy
