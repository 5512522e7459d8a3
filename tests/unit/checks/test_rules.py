"""Each rule fires on its example and is silent once the example is mended."""

import textwrap
from pathlib import Path

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._checks.catalogue import RULES
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source

EXAMPLES = yaml.safe_load(Path(__file__).with_name("examples.yml").read_text())
OF_A_SITE = {"folder-differs", "hidden-services", "unprepared-image", "role-spelling"}
"""One template cannot show these, so they have tests of their own."""
HEAD = """\
heat_template_version: {version}
parameters: {{EndpointMap: {{type: json, default: {{}}}}, Flavour: {{type: string}}}}
outputs:
  role_data:
    value:
      service_name: widget
      {key}:
"""
MENDS = {
    "no-step": ("name: Probe,", "name: Probe, tags: common,"),
    "misspelt-step-tag": ("setp2", "'step2, setup2'"),
    "step-out-of-range": ("step6", "step5"),
    "step-type": ("step >", "step|int >"),
    "never-true": ("== 1", ">= 1"),
    "every-step": ("Restart,", "Restart, tags: common,"),
    "mixed-step-styles": ("tags: step1", "when: step|int == 1"),
    "text-as-condition": ("}} < 1", "< 1 }}"),
    "invalid-task": ("== 2", "== 2, ping: "),
    "invalid-jinja": (" = ", " == "),
    "invalid-register": ("widget-status", "widget_status"),
    "unknown-module": ("comand", "command"),
    "unknown-role": ("widget_migration", "tripleo_container_rm"),
    "unknown-filter": ("lowr", "lower"),
    "not-in-ansible": ("pacemaker_resource", "set_fact"),
    "not-installed": ("acme.widgets.widget", "set_fact"),
    "legacy-syntax": ("warn: false", "chdir: /"),
    "read-before-set": ("step|int == 1", "step|int == 3"),
    "undefined-variable": ("widget_schema", "widget_schema | default(1)"),
    "register-other-step": ("== 0, command", "== 2, command"),
    "result-before-step": ("widget.rc == 0, step|int == 2", "step|int == 2, widget.rc == 0"),
    "repeated-key": ("  command: widgetctl flush", "- when: step|int == 1\n  command: widgetctl flush"),
    "unknown-function": ("get_parm", "get_param"),
    "unused-replacement": ("TAGRET", "TARGET"),
    "blank-endpoint": ("[EndpointMap, WidgetInternal, uri]", "Flavour"),
    "missing-parameter": ("Flavour", "EndpointMap"),
    "stop-without-start": ("stopped", "stopped, enabled: false"),
    "update-before-stop": ("== 1", "== 3"),
    "db-sync-every-host": ("step|int == 5", "[step|int == 5, is_bootstrap_node|bool]"),
    "check-undone": ("is-active widgetd", "is-active gadgetd"),
    "not-repeatable": (">>", ">"),
    "ini-creates-file": ("value=yes", "value=yes create=no"),
    "ini-multi-value": ("create=no", "exclusive=no"),
    "module-argument": ("recursive", "recurse"),
    "dead-result-check": ("register: readiness", "register: readiness, failed_when: readiness.rc > 1"),
    "joined-text": ("repos: current", "repos: [current]"),
    "stale-facts": ("reboot: }", "reboot: }\n- {when: step|int == 4, setup: }"),
    "start-while-masked": ("started", "started, masked: false"),
    "disable-if-active": ("is-active", "is-enabled"),
    "unstoppable-unit": ("systemctl stop auditd", "service auditd stop"),
    "outside-cluster": ("== 2", "== 5"),
    "delegate-fan-out": ("groups.all", "groups.all[:1]"),
    "image-removed": ("Remove, when: step|int == 2", "Remove, when: step|int == 1"),
    "missing-handler": ("notify: restart widget", "register: configured"),
    "ends-play": ("end_host", "flush_handlers"),
    "drops-connection": ("command: shutdown -r now", "reboot: "),
    "updates-ansible": ("latest", "present"),
    "background-job": ("poll: 0", "poll: 5"),
    "probe-then-change": ("Look, when: step|int == 1", "Look, when: step|int == 0"),
    "pin-empty": ("''", "auto"),
    "pin-unknown": ("Queens", "queens"),
    "pin-never-removed": ("queens", "auto"),
}


@pytest.fixture
def findings(tmp_path):
    def findings(tasks, rule, version="queens"):
        path = tmp_path / "widget.yaml"
        key = "external_upgrade_tasks" if rule == "updates-ansible" else "upgrade_tasks"
        path.write_text(HEAD.format(version=version, key=key) + textwrap.indent(tasks, " " * 8))
        source = Source(services=(str(path),))
        found = compile_plan(source, PlanOptions(), placeholders=True, installed=lambda *_: False).findings
        return [finding for finding in found if finding.rule == rule]

    return findings


@pytest.mark.parametrize("rule", sorted(RULES.keys() - OF_A_SITE))
def test_a_rule_fires_on_its_example_and_not_on_the_mended_one(findings, rule):
    severity, example = RULES[rule].severity, EXAMPLES[rule]
    (finding,) = findings(example, rule)
    assert finding.severity == severity
    assert finding.fix and finding.origin.file.endswith("widget.yaml")
    assert finding.origin.line > HEAD.count("\n") or rule == "missing-parameter"
    assert findings(example.replace(*MENDS[rule]), rule) == []


@pytest.mark.parametrize("tag", ["Step2", "step_2", "step-2", "step 2", "stp2", "step02", "validation step2"])
def test_other_misspellings_of_a_step(findings, tag):
    (finding,) = findings(f"- {{tags: {tag}, ping: }}", "misspelt-step-tag")
    assert "step2" in finding.fix


@pytest.mark.parametrize(
    "when",
    [
        "step == 2",
        "step|int == '2'",
        "step in [1, 2]",
        "[step|int == 1, step|int == 2]",
        "[step|int == 1, ready|bool, not ready|bool]",
        "[step|int == 1, mode == 'a', mode == 'b']",
    ],
)
def test_other_conditions_that_cannot_hold(findings, when):
    assert [f.severity for f in findings(f"- when: {when}\n  ping:", "never-true")] == ["error"]


def test_a_fault_in_a_task_that_only_a_tag_wakes_does_not_block(findings):
    tasks = "- {when: step|int == 1, tags: [never, rescue], command: '{{ 1 | lowr }}'}"
    assert [finding.severity for finding in findings(tasks, "unknown-filter")] == ["warning"]


def test_a_function_newer_than_the_template_names_the_version_that_has_it(findings):
    tasks = "- {tags: step1, debug: {msg: {list_concat: [[a], [b]]}}}"
    (finding,) = findings(tasks, "unknown-function", version="ocata")
    assert "2017-09-01" in finding.message
    assert findings(tasks, "unknown-function", version="pike") == []
