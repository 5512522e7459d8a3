"""Other spellings of each kind of fault, beside guarded forms that stay clean."""

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._compile.rendering import render
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.plugin_utils._ansible.installed import is_installed
from support.fleet import service

PARAMETERS = {"Unset": {"type": "string"}, "EndpointMap": {"type": "json", "default": {}}}
UNSET = {"get_param": "Unset"}


def stepped(tasks):
    """Each task in a step of its own, from 1 on."""
    return [
        {**task, "when": [f"step|int == {number}", *task.get("when", ())]}
        for number, task in enumerate(tasks, 1)
    ]


@pytest.fixture
def compiled(tmp_path):
    def compiled(*tasks, environments=(), **lists):
        files = [service("widget", PARAMETERS, update_tasks=stepped(tasks), **lists), *environments]
        paths = [tmp_path / f"{number}.yaml" for number in range(len(files))]
        for path, content in zip(paths, files, strict=True):
            path.write_text(yaml.safe_dump(content))
        source = Source(services=(str(paths[0]),), environments=tuple(map(str, paths[1:])))

        def installed(kind, name):
            return is_installed(kind, name, folders=[str(tmp_path)])

        return compile_plan(source, PlanOptions(), placeholders=True, installed=installed)

    return compiled


def sh(script, **keywords):
    return {"shell": script, **keywords}


def after(setter, condition):
    return [{**setter, "register": "r"}, {"ping": None, "when": [condition]}]


LEAVE, MASK = sh("pcs cluster stop --force"), sh("systemctl mask --now a.service b")
FAN = {"service": {"name": "a", "state": "restarted"}, "delegate_to": "{{ item }}"}
BACKGROUND = {"async": 9, "poll": 0}
KINDS = {
    "missing-handler": [
        ("error", [{"block": [sh("a")], "notify": ["b"]}]),
        ("warning", [{"include_role": {"name": "tripleo_a"}}, sh("a", notify="b")]),
        ("error", [sh("a", notify="b"), {"include_role": {"name": "tripleo_a"}}]),
    ],
    "ends-play": [
        ("error", [{"ansible.builtin.meta": "end_batch"}]),
        ("error", [{"block": [{"action": "meta end_play"}]}]),
        ("warning", [{"meta": "end_host", "tags": "never"}]),
        (None, [{"meta": "clear_facts"}]),
    ],
    "drops-connection": [
        *(
            ("warning", [sh(script)])
            for script in ("sleep 2 && /sbin/reboot", "ifdown em1; ifup em1", "ip link set dev em1 down")
        ),
        ("warning", [sh("systemctl restart network")]),
        ("warning", [{"service": "name=network state=restarted"}]),
        ("warning", [sh("reboot", **BACKGROUND), {"ping": None}]),
        (None, [sh("reboot", **BACKGROUND), {"wait_for_connection": None}]),
        (None, [{"service": "name=network state=started"}, sh("systemctl restart network-agent")]),
        (None, [sh("ifdown em1", delegate_to="peer"), sh("ip link set em1 up")]),
    ],
    "background-job": [
        ("note", [sh("a", register="r", **BACKGROUND)]),
        (None, [sh("a", register="r", **BACKGROUND), {"async_status": "jid={{ r.ansible_job_id }}"}]),
    ],
    "probe-then-change": [
        (
            "note",
            [
                {"block": [sh("systemctl is-active a", register="r"), {"service": "name=a state=stopped"}]},
                {"service": "name=a state=started", "when": ["r.rc == 0"]},
            ],
        ),
        (None, [{"block": [sh("systemctl is-active a", register="r"), sh("b")]}, sh("c {{ r.rc }}")]),
    ],
    "outside-cluster": [
        (
            "error",
            [{"pacemaker_cluster": "state=offline"}, {"pacemaker_resource": "resource=a state=restart"}],
        ),
        ("error", [{"service": "name=pacemaker state=stopped"}, sh("x=$(/usr/sbin/crm_mon -1)")]),
        ("error", [sh("pcs cluster stop\nsudo pcs constraint remove a\npcs cluster start")]),
        ("error", [LEAVE, {"import_role": {"name": "tripleo_ha_wrapper"}}]),
        ("warning", [{**LEAVE, "when": ["a|default(false)"]}, sh("pcs status")]),
        (None, [sh("pcs cluster stop; pcs cluster start"), sh("pcs status")]),
        (None, [LEAVE, sh("pcs resource restart a", delegate_to="peer")]),
        (None, [LEAVE, sh("pcs status || true"), sh("pcs status", failed_when=False), sh("echo pcs status")]),
        (None, [LEAVE, sh("pcs -f cib.xml resource disable a"), sh("pcs resource disable a -f cib.xml")]),
        (None, [{**LEAVE, "tags": ["never", "rebuild"]}, sh("pcs status")]),
    ],
    "module-argument": [
        ("error", [{"service": "name=a state=stoped"}]),
        ("error", [{"ansible.builtin.lineinfile": {"line": "a"}}]),
        ("error", [{"command": "true", "args": {"chdri": "/"}}]),
        ("error", [{"ini_file": {"path": "/a", "section": "b", "key": "c", "create": False}}]),
        ("error", [{"yum": {"name": "a", "state": "updated"}}]),
        ("error", [{"include_role": {"name": "tripleo_a", "task_from": "b"}}]),
        ("warning", [{"stat": {"path": "/a", "get_md5": False}, "tags": "never"}]),
        (
            None,
            [{"file": "dest=/a state={{ 'absent' }} setype=b"}, {"package": {"pkg": "a", "exclude": "b"}}],
        ),
        (
            None,
            [{"service": {"name": "a", "daemon_reload": True}}, {"shell": "true", "args": {"warn": False}}],
        ),
        (None, [{"file": {"state": "absent"}, "module_defaults": {"file": {"path": "/a"}}}]),
        (
            None,
            [
                {"import_role": {"role": "tripleo_a"}},
                {"set_fact": {"anything": 1}},
                {"yum": "name=a state=removed"},
            ],
        ),
    ],
    "start-while-masked": [
        ("error", [MASK, {"service": {"name": "{{ item }}", "state": "restarted"}, "loop": ["c", "a"]}]),
        ("error", [MASK, sh("systemctl start b; systemctl unmask b")]),
        ("warning", [{**MASK, "when": ["a|default(false)"]}, sh("service a start")]),
        (None, [MASK, sh("systemctl unmask a b && systemctl enable --now b")]),
        (None, [MASK, sh("systemctl start a", delegate_to="peer")]),
    ],
    "dead-result-check": [
        *(
            ("warning", after(sh("a"), condition))
            for condition in ("r.rc != 0", "r['rc']|int in [1, 2]", "r is failed")
        ),
        *(
            ("warning", after(sh("a"), condition))
            for condition in ("r|failed", "not r is succeeded", "r.rc > 0 and b")
        ),
        ("warning", after(sh("a", failed_when="r.rc not in [0, 2]"), "r.rc == 1")),
        ("warning", after(sh("a", failed_when=False), "r is succeeded")),
        (None, after(sh("a", failed_when="r.rc not in [0, 2]"), "r.rc == 2")),
        (None, after(sh("a", failed_when="'b' in r.stdout"), "r.rc == 1")),
        (None, after(sh("a", ignore_errors=True), "r is failed")),
        (None, after(sh("a"), "r.rc == 1 or r.stdout == 'b'")),
        (None, after(sh("a"), "r.rc == 0")),
        (None, [{"block": [sh("a", register="r")], "rescue": [{"ping": None, "when": "r.rc == 1"}]}]),
    ],
    "delegate-fan-out": [
        ("warning", [{**FAN, "with_items": "{{ ansible_play_hosts }}"}]),
        ("warning", [{**FAN, "with_inventory_hostnames": "all", "run_once": True}]),
        ("warning", [{"set_fact": {"peers": "{{ groups.a }}"}}, {**FAN, "loop": "{{ peers }}"}]),
        (
            "warning",
            [{**FAN, "delegate_to": "{{ h }}", "loop": "{{ groups.a }}", "loop_control": {"loop_var": "h"}}],
        ),
        (None, [{**FAN, "loop": "{{ groups.a }}", "when": ["item == inventory_hostname"]}]),
        (None, [{**FAN, "loop": "{{ groups.a }}", "delegate_to": "localhost"}]),
        (None, [sh("systemctl is-active a", delegate_to="{{ item }}", loop="{{ groups.a }}")]),
    ],
    "undefined-variable": [
        ("warning", [{"set_fact": {"{{ 'a' }}_up": 1}}, sh("echo {{ a_down }}")]),
        ("warning", [sh("echo {{ a_up }}"), {"set_fact": {"{{ 'a' }}_up": 1}}]),
        (None, [{"set_fact": {"{{ 'a' }}_up": 1}}, sh("echo {{ a_up }}")]),
        (None, [sh("echo {{ mysql_cell_node_names }}")]),
    ],
}


@pytest.mark.parametrize(
    ("rule", "severity", "tasks"), [(rule, *case) for rule, cases in KINDS.items() for case in cases]
)
def test_a_kind(compiled, rule, severity, tasks):
    found = [finding.severity for finding in compiled(*tasks).findings if finding.rule == rule]
    assert found == ([severity] if severity else [])


@pytest.mark.parametrize(
    ("task", "replaces"),
    [
        ({"yum": "name=* state=latest"}, True),
        ({"package": {"name": "{{ item }}", "state": "latest"}, "loop": ["a", "ansible"]}, True),
        ({"pip": {"name": "ansible-core==2.16.3"}}, True),
        (sh("dnf -y update"), True),
        (sh("pip3 install -U ansible", delegate_to="localhost"), True),
        ({"yum": "name=* state=latest exclude=ansible*"}, False),
        ({"package": "name=ceph-ansible state=latest"}, False),
        (sh("dnf -y update", delegate_to="peer"), False),
        (sh("apt-get update"), False),
    ],
)
def test_an_external_list_that_replaces_ansible(compiled, task, replaces):
    findings = compiled(task, external_update_tasks=stepped([task])).findings
    places = [finding.places for finding in findings if finding.rule == "updates-ansible"]
    assert [workflow for found in places for workflow, _ in found] == ["external_update"] * replaces


def filled(template):
    return {"str_replace": {"template": template, "params": {"NAME": UNSET}}}


@pytest.mark.parametrize(
    "task",
    [
        {"file": filled("path=/a/NAME state=directory")},
        {"file": {"path": "/a", "state": UNSET}},
        {"file": UNSET},
        {"include_role": {"name": UNSET}},
        {"ping": None, "when": [filled("NAME == 1")]},
        {"ping": None, "vars": UNSET},
        {"ping": None, "register": UNSET},
        {"block": UNSET},
        {"service": {"name": UNSET, "state": "stopped"}},
    ],
)
def test_a_placeholder_causes_no_finding_of_its_own(compiled, task):
    assert [finding.rule for finding in compiled(task).findings] == ["missing-parameter"]


@pytest.mark.parametrize(("written", "installed"), [("tripleo-a-b", "tripleo_a_b"), ("my_role", "my-role")])
def test_a_role_is_named_as_it_is_installed(compiled, tmp_path, written, installed):
    (tmp_path / "roles" / installed).mkdir(parents=True)
    (error,) = [found for found in compiled({"include_role": {"name": written}}).findings if found.blocks]
    assert (error.rule, installed in error.message) == ("role-spelling", True)
    assert not any(found.blocks for found in compiled({"include_role": {"name": installed}}).findings)


def test_each_of_tripleos_packages_is_named_once(compiled):
    tasks = [{"paunch": {"a": 1}}, {"import_role": {"role": "ceph"}}, {"include_role": {"name": "tripleo-a"}}]
    found = sorted((finding.severity, finding.message) for finding in compiled(*tasks).findings)
    assert [severity for severity, _ in found] == ["warning"] * 2
    assert "module paunch, role tripleo-a" in found[0][1] and "tripleo-ansible" in found[0][1]
    assert "role ceph" in found[1][1] and "tripleo-validations" in found[1][1]


def test_a_sites_own_endpoint_map_does_not_replace_the_exported_one(compiled):
    task = {"uri": {"url": {"get_param": ["EndpointMap", "A", "uri"]}}}
    own = {
        "parameter_defaults": {"EndpointMap": {"A": {"protocol": "https", "port": "1", "host": "CLOUDNAME"}}}
    }
    exported = {"parameter_defaults": {"EndpointMap": {"A": {"uri": "https://a:1"}}}}
    both = compiled(task, environments=[exported, own])
    assert both.findings == () and both.plan.procedures[0].lists[0].tasks[0].arguments == {
        "url": "https://a:1"
    }
    (finding,) = compiled(task, environments=[own]).findings
    assert "your EndpointMap at" in finding.message and "1.yaml:2" in finding.message


def test_an_error_in_one_workflow_leaves_the_others_to_be_rendered(compiled, tmp_path):
    compilation = compiled({"ping": None}, upgrade_tasks=stepped([{"comand": "true"}]))
    rendering = render(compilation, tmp_path / "out")
    assert (list(rendering.playbooks), rendering.refused) == (["update"], ["upgrade"])
    assert not (tmp_path / "out/upgrade.yml").exists()
