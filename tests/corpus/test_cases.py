"""What plan and lint make of ../shared/cases. tests/run/test_cases.py runs them."""

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from support.cli import upstep_json
from support.shared import SHARED, needs_shared

pytestmark = needs_shared
CASES = SHARED / "cases"
EVERY = [0, 1, 2, 3, 4, 5]
# The steps of each task that runs, and the findings that must be there: a rule, and words of its message.
EXPECTED = {
    "missing_step_tag": ({"use": [2]}, [("no-step", "'probe'", "'use' reads its result")]),
    "step_out_of_range": (
        {"halt": [1], "resume": [6], "late": [10]},
        [("step-out-of-range", "'resume'", "0-5"), ("step-out-of-range", "'late'", "0-5")],
    ),
    "comma_tags": ({"tight": [0], "loose": [0], "listed": [0], "each": EVERY, "twice": [1, 3]}, []),
    "tags_in_when_dialect": (
        {"leftover": [4], "modern": [4]},
        [("mixed-step-styles", "'leftover'", "Queens", "all 6 steps")],
    ),
    "register_other_step": ({"probe": [0], "use": [2]}, [("register-other-step", "step 0", "step 2")]),
    "step_spellings": (
        {"either": [0, 3], "spaces": [1], "negated": EVERY[1:], "member": [2, 4], "other_variable": [4, 5]},
        [],
    ),
    "step_string_vs_int": ({"text": [2]}, [("never-true", "'no_cast'"), ("never-true", "'cast_vs_text'")]),
    "string_truthy_when": ({"decide": [1], "act": [1]}, [("text-as-condition", "replace_widget")]),
    "unknown_module": ({"probe": [3]}, [("unknown-module", "'probe'", "comand")]),
    "undefined_fact": ({"use": [2]}, [("undefined-variable", "widget_secure", "required input")]),
    "db_sync_every_host": (
        {"schema unguarded": [5], "schema run_once": [5]},
        [("db-sync-every-host", "unguarded", "every host"), ("db-sync-every-host", "run_once", "per batch")],
    ),
    "rerun_after_stop": (
        {"must be alive": [0], "halt": [1], "append": [3]},
        [("check-undone", "'must be alive'"), ("not-repeatable", "'append'")],
    ),
    "stop_without_start": (
        {"halt": [1], "break": [3]},
        [("stop-without-start", "widgetd", "no task starts")],
    ),
    "pin_empty": ({"pin": [3]}, [("pin-empty", "no cap")]),
    "pin_never_removed": ({"pin": [3]}, [("pin-never-removed", "queens")]),
    "ini_multi_value": (
        {"add device": [3], "wrong place": [3]},
        [("ini-multi-value", "alias lines are lost"), ("ini-creates-file", "'wrong place'", "success")],
    ),
    "legacy_syntax": (
        {"probe": [1], "old filter": [1], "old argument": [2]},
        [("legacy-syntax", "is succeeded"), ("legacy-syntax", "'warn' is dropped")],
    ),
    "needs_limit": ({"hosts in this stage": [0]}, []),
    "missing_group": ({"stop": [1], "name the database host": [3], "start": [5]}, []),
    "pcs_after_cluster_stop": (
        {"leave": [1], "restart the bundle": [2], "rejoin": [4]},
        [("outside-cluster", "'restart the bundle'", "left it in update_tasks step 1", "step 4")],
    ),
    "bad_module_argument": (
        {"stop": [1], "clear the cache": [3], "start": [5]},
        [("module-argument", "file", "no option 'recursive'")],
    ),
    "start_while_masked": (
        {"stop and mask": [1], "start": [4], "unmask": [5]},
        [("start-while-masked", "widgetd in upgrade_tasks step 4", "only in upgrade_tasks step 5")],
    ),
    "dead_rc_check": (
        {"readiness": [0], "only a warning": [0]},
        [("dead-result-check", "'only a warning' can never run", "'readiness'")],
    ),
    "delegate_fan_out": ({"restart the agent": [3]}, [("delegate-fan-out", "defeats the batches")]),
    "placeholder_in_command": ({"label": [1]}, [("missing-parameter", "WidgetName")]),
}
STOP = "service: name=widgetd state=stopped"
# What to replace in each faulty case to make it sound.
GUARDS = {
    "missing_step_tag": {"stat: path=/": "stat: path=/\n          tags: step2"},
    "step_out_of_range": {"step6": "step4", "step10": "step5"},
    "tags_in_when_dialect": {"tags: step4": "when: step|int == 4"},
    "register_other_step": {"== 2": "== 0"},
    "step_string_vs_int": {"step == 2": "step|int == 2", "step|int == '2'": "step|int == 2"},
    "string_truthy_when": {"{{ 1 }} == 0": "{{ 1 == 0 }}"},
    "unknown_module": {"comand": "command"},
    "undefined_fact": {"widget_secure|bool": "widget_secure|default(false)|bool"},
    "db_sync_every_host": {"step|int == 5": "[step|int == 5, is_bootstrap_node|bool]"},
    "rerun_after_stop": {"touch {{ scratch }}/widget.stopped": "touch /other", ">>": ">"},
    "stop_without_start": {STOP: f"{STOP} enabled=no"},
    "pin_empty": {"value=CAP": "value=CAP create=no", "{get_param: RpcCap}": "auto"},
    "pin_never_removed": {"value=CAP": "value=CAP create=no", "{get_param: RpcCap}": "auto"},
    "ini_multi_value": {
        "value=third": "value=third exclusive=no create=no",
        "value=auto": "value=auto create=no",
    },
    "legacy_syntax": {"gadget|succeeded": "gadget is succeeded", "warn: false": "chdir: /"},
    "pcs_after_cluster_stop": {"== 2": "== 5"},
    "bad_module_argument": {"state: absent, recursive": "state: directory, recurse"},
    "start_while_masked": {"== 5": "== 3"},
    "dead_rc_check": {"register: readiness": "register: readiness\n          failed_when: readiness.rc > 1"},
    "delegate_fan_out": {'"{{ item }}"': "localhost"},
    "placeholder_in_command": {"{type: string}": "{type: string, default: a}"},
}


def severities():
    cases = yaml.safe_load((CASES / "expected.yaml").read_text())
    return {name: case["severity"] for name, case in cases.items()}


def test_no_case_is_left_out():
    assert severities().keys() == EXPECTED.keys()
    assert GUARDS.keys() == {case for case, severity in severities().items() if severity != "none"}


@pytest.mark.parametrize("case", EXPECTED)
def test_a_case_is_planned_and_judged_as_expected(case):
    plan = upstep_json("plan", "--format", "json", CASES / f"{case}.yaml")
    expected_steps, expected_findings = EXPECTED[case]
    steps = {}
    for step in plan["workflows"][0]["roles"][0]["steps"]:
        for task in step["tasks"]:
            steps.setdefault(task["name"], []).append(step["number"])
    assert list(steps.items()) == list(expected_steps.items())
    findings = plan["findings"]
    assert (findings[0]["severity"] if findings else "none") == severities()[case]
    for rule, *words in expected_findings:
        messages = [finding["message"] for finding in findings if finding["rule"] == rule]
        assert any(all(word in message for word in words) for message in messages), (rule, messages)


@pytest.mark.parametrize("case", GUARDS)
def test_the_guarded_form_of_a_case_is_clean(case, tmp_path):
    text = (CASES / f"{case}.yaml").read_text()
    for faulty, sound in GUARDS[case].items():
        assert faulty in text
        text = text.replace(faulty, sound)
    (tmp_path / "case.yaml").write_text(text.replace("{{ scratch }}", "/srv"))
    source = Source(services=(str(tmp_path / "case.yaml"),))
    assert compile_plan(source, PlanOptions(), placeholders=True).findings == ()
