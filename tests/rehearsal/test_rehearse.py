"""`upstep rehearse`, as a template's author uses it."""

import json
import re
import signal
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.cli import BIN, ENVIRONMENT, refusal, upstep
from support.containers import run
from support.cores import program
from support.faults import wait_until
from support.shared import SHARED, needs_shared
from support.small_folder import PASSWORD, write_folder

HEAD = """heat_template_version: rocky
parameters:
  Password: {type: string, hidden: true, default: none}
outputs:
  role_data:
    value:
      service_name: widget
      update_tasks:
"""
TASKS = """
- {name: probe, when: step|int == 0, command: widgetctl status, register: status}
- {name: by path, when: step|int == 0, command: /usr/bin/systemctl is-active gizmo}
- {name: field, when: step|int == 0, debug: {msg: "{{ status.stdout_line }}"}}
- {name: guess, when: step|int == 0, shell: widgetctl peers | grep -q node}
- {name: answered, when: [step|int == 0, status.stdout == 'busy'], command: widgetctl drain}
- {name: idle, when: [step|int == 0, status.rc == 3], command: widgetctl mend}
- {name: syntax, when: step|int == 1, shell: "if true; then echo", register: broken}
- {name: follows, when: step|int == 1, assert: {that: broken.rc == 0}}
- {name: repeat, when: step|int == 1, command: mkdir /var/lib/widget}
- {name: stop, when: step|int == 1, service: {name: widget, state: stopped}}
- {name: pause, when: step|int == 1, command: systemctl stop gadget}
- {name: update, when: step|int == 2, yum: {name: widget, state: latest}}
- {name: newer, when: step|int == 2, shell: rpm -q widget | grep widget-2}
- {name: start, when: [step|int == 2, status.rc == 1], service: {name: widget, state: started}}
- {name: resume, when: step|int == 2, service: {name: gadget, state: started}}
- {name: local, when: step|int == 3, local_action: shell mkdir -p OUT && touch OUT/local}
- {name: delegated, when: step|int == 3, shell: touch OUT/delegated, delegate_to: db.invalid}
- {name: connection, when: step|int == 3, shell: touch OUT/connection, connection: local}
- {name: lookup, when: step|int == 3, debug: {msg: "{{ lookup('pipe', 'mkdir -p OUT; touch OUT/lookup') }}"}}
- {name: blind, when: step|int == 3, assert: {that: "'OUT/own' is not exists"}}
- {name: deaf, when: step|int == 3, assert: {that: "lookup('pipe', 'ls /sys/class/net') == 'lo'"}}
- {name: offline, when: step|int == 3, shell: 'test "$(ls /sys/class/net)" = lo'}
- {name: secret, when: step|int == 3, assert: {that: word == 'stand-in'}, vars: {word: {get_param: Password}}}
"""


def template(folder, tasks):
    text = HEAD + "".join(f"        {line}\n" for line in tasks.strip().splitlines())
    (folder / "widget.yaml").write_text(text.replace("OUT", str(folder / "out")))
    return text.splitlines()


def containers():
    return {
        name
        for name in run("podman", "ps", "-a", "--format={{.Names}}").stdout.split()
        if "rehearsal" in name
    }


def test_it_finds_each_fault_at_its_line_and_nothing_leaves_the_containers(tmp_path):
    lines = template(tmp_path, TASKS)
    (tmp_path / "out").mkdir()
    (tmp_path / "out/own").write_text("of this machine")
    (tmp_path / "answers.yml").write_text("commands:\n  - {match: widgetctl status, stdout: busy}\n")
    outputs = ["--junit", "junit.xml", "--json", "result.json", "--dest", "kept"]
    source = ["widget.yaml", "-P", f"Password={PASSWORD}"]

    done = upstep("rehearse", *source, "--stand-in-answers", "answers.yml", *outputs, cwd=tmp_path)

    assert done.returncode == 1, done.stderr
    (trial,) = json.loads((tmp_path / "result.json").read_text())["trials"]
    assert [(it["name"], it["kind"], it["cause"]) for it in trial["faults"]] == [
        ("field", "failed", "template"),
        ("guess", "failed", "stand-in"),
        ("syntax", "failed", "template"),
        ("repeat", "fails when repeated", "template"),
        ("stop", "left down", "template"),
    ], done.stdout
    for fault in trial["faults"]:
        assert f"name: {fault['name']}," in lines[fault["line"] - 1]
        assert f"widget.yaml:{fault['line']}: {fault['name']}" in done.stdout
    idle = {task["name"]: task["condition"] for task in trial["tasks"] if not task["ran"]}
    assert idle == {"idle": "when: status.rc == 3", "start": "when: status.rc == 1"}
    assert {it["target"]: it["end"] for it in trial["outages"]} == {
        "gadget": "update_tasks step 2",
        "widget": "restart",
    }
    suite = ElementTree.parse(tmp_path / "junit.xml").find("testsuite")
    assert [suite.get(name) for name in ("failures", "errors", "skipped")] == ["4", "1", "2"]
    page = upstep("plan", *source, "--format", "html", "--rehearsal", "result.json", cwd=tmp_path).stdout
    assert re.search("<strong>gadget</strong>.*down for.*<a href", page) and "another plan" not in page

    assert [path.name for path in (tmp_path / "out").iterdir()] == ["own"]
    assert not any(PASSWORD in path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert trial["container"] not in containers()


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("command: []", "answers.yml:1: 'command' means nothing here"),
        ("commands:\n  - stdout: x", "An answer has no match"),
        ("commands:\n  - match: a\n    stdout: no", "answers.yml:3: stdout does not fit"),
        ("files: {etc/hosts: x}", "Give a full path"),
    ],
)
def test_answers_that_cannot_be_obeyed_are_refused(tmp_path, text, said):
    (tmp_path / "answers.yml").write_text(text)
    assert said in refusal("rehearse", "widget.yaml", "--stand-in-answers", "answers.yml", cwd=tmp_path)


def test_without_podman_one_line_says_how_to_get_it(monkeypatch):
    monkeypatch.setitem(ENVIRONMENT, "PATH", str(BIN))
    (line,) = refusal("rehearse", "widget.yaml").splitlines()
    assert "apt-get install podman" in line


@pytest.mark.long
def test_ctrl_c_leaves_no_container(tmp_path):
    template(tmp_path, "- {when: step|int == 0, command: sleep 50}")
    before = containers()
    options = {"cwd": tmp_path, "preexec_fn": lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)}
    with subprocess.Popen([BIN / "upstep", "rehearse", "widget.yaml"], **options) as process:
        wait_until(lambda: containers() - before)
        (name,) = containers() - before
        wait_until(lambda: "sleep 50" in run("podman", "exec", name, "ps", "ax", check=False).stdout)
        process.send_signal(signal.SIGINT)
    assert process.returncode == 130
    assert not run("podman", "ps", "-aq", f"--filter=label={name.rpartition('-update')[0]}").stdout


@pytest.mark.long
def test_a_folders_tasks_get_its_variables_but_not_its_passwords(tmp_path):
    checks = ["role_motto == 'of-Compute'", "container_cli == 'podman'", "db_password == 'stand-in'"]
    changes = {"Compute/update_tasks.yaml": [{"when": "step|int == 1", "assert": {"that": checks}}]}
    write_folder(tmp_path, {**changes, "group_vars/overcloud.yaml": {"db_password": PASSWORD}})
    done = upstep("rehearse", "--config-dir", tmp_path, "--role", "Compute", "--workflow", "update")
    assert done.returncode == 0 and "2 of 2 tasks ran" in done.stdout, done.stdout + done.stderr


@pytest.mark.long
@needs_shared
def test_an_installed_upstep_keeps_a_scenario_that_its_author_extends(tmp_path):
    root, venv = Path(__file__).parents[2], tmp_path / "venv"
    uv = ["env", "UV_SYSTEM_CERTS=1", root / ".venvs/uv/bin/uv", "--quiet"]
    run(*uv, "venv", "--python", program("oldest", "python").resolve(), venv)
    index = run(root / "scripts/pip-index.sh").stdout.strip()
    run(
        *uv,
        "pip",
        "install",
        "--python",
        venv,
        "--index-url",
        index,
        f"{root}[rehearse]",
        "ansible-core<2.17",
    )
    shell = ["env", "-C", tmp_path, "-u", "CONTAINERS_CONF", f"PATH={venv}/bin:/usr/sbin:/usr/bin:/bin"]
    sample = SHARED / "samples/nova-compute.yaml"
    done = run(*shell, "upstep", "rehearse", sample, "-P", "UpgradeLevelNovaCompute=newton", "--dest", ".")
    assert "3 of 3 tasks ran" in done.stdout
    with (tmp_path / "molecule/default/tests/test_rehearsal.py").open("a") as tests:
        tests.write(
            "def test_pin(host):\n    assert host.file('/etc/nova/nova.conf').contains('compute = newton')\n"
        )
    run(*shell, "molecule", "converge")
    again = run(*shell, "molecule", "test").stdout
    assert "3 of 3 tasks ran" in again and "3 passed" in again
