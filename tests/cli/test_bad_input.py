"""Input that cannot be used gets one message with its place and cause, and nothing is written."""

import os
import resource
import subprocess

import pytest
from support.cli import BIN, refusal
from support.templates import service, write

TASK = "[{tags: step1, debug: {msg: %s}}]"
LIMITED = "{Size: {type: number, default: 9, constraints: [{range: {max: 5}}]}}"
FAULTS = {
    "bad YAML": ("heat_template_version: rocky\noutputs:\n  a: [1\n  b: 2\n", "in.yaml:4: not valid YAML"),
    "no template": ("- hosts: all\n", "in.yaml:1: not a Heat template"),
    "an environment": ("parameter_defaults: {}\n", "give it with -e"),
    "empty": ("", "the file is empty"),
    "a title": ("My template\n\n" + service("a", TASK % 1), "in.yaml:1: line 1 is a title"),
    "a constraint": (
        service("a", TASK % "{get_param: Size}", parameters=LIMITED),
        "in.yaml:2: the default 9 of parameter Size is not valid",
    ),
    "no tasks": ("heat_template_version: rocky\n", "in.yaml:1: this template has no tasks"),
    "a URL": (service("a", TASK % "{get_file: 'http://127.0.0.1:9/x'}"), "Upstep fetches nothing"),
}
TEN = "[a, b, c, d, e, f, g, h, i, j]"
BOMB = "".join(f"  a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12))
LOOPS = ", ".join(f"K{number}: {TEN}" for number in range(9))
CYCLE = "{A: {type: OS::Heat::Value, properties: {value: {get_attr: [A, value]}}}}"
RUNAWAYS = {
    "aliases": ("in.yaml", f"heat_template_version: rocky\ndescription:\n  a0: &a0 x\n{BOMB}", "limit of"),
    "depth": ("in.yaml", "[" * 100_000, "limit of 64"),
    "size": ("in.yaml", "#" * 5_000_000, "limit of 4 MiB"),
    "references": ("in.yaml", service("a", "{get_attr: [A, value]}", resources=CYCLE), "cycle"),
    "templates": (
        "in.yaml",
        service("a", "{get_attr: [A, role_data]}", resources="{A: {type: in.yaml}}"),
        "cycle",
    ),
    "repeat": ("in.yaml", service("a", f"{{repeat: {{for_each: {{{LOOPS}}}, template: K1}}}}"), "limit of"),
    "yaql": ("in.yaml", service("a", "{yaql: {expression: 'sequence().where($ < 0).first()'}}"), "yaql"),
    "Jinja2 loops": (
        "in.j2.yaml",
        "{% for a in range(99999) %}{% for b in range(99999) %}{% endfor %}{% endfor %}",
        "limit of",
    ),
    "Jinja2 memory": ("in.j2.yaml", "{{ 'x' * 10**10 }}", "limit of"),
    "Jinja2 internals": ("in.j2.yaml", "{{ ''.__class__.__mro__ }}", "unsafe"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_render_refuses_and_writes_nothing(tmp_path, fault):
    text, cause = FAULTS[fault]
    write(tmp_path, {"in.yaml": text})
    message = refusal("render", "in.yaml", "--dest", "out", cwd=tmp_path)
    assert cause in message and message.count("upstep: ") == 1
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("command", ["extract", "inspect", "plan", "lint"])
def test_a_missing_file_is_named(tmp_path, command):
    assert "cannot read absent.yaml: no such file" in refusal(command, "absent.yaml", cwd=tmp_path)


@pytest.mark.parametrize("runaway", RUNAWAYS)
def test_runaway_input_is_refused_in_little_memory(tmp_path, runaway):
    name, text, cause = RUNAWAYS[runaway]
    write(tmp_path, {name: text})
    with subprocess.Popen([BIN / "upstep", "extract", name], cwd=tmp_path, stderr=subprocess.PIPE) as process:
        # Only so that a failure cannot hang the suite.
        resource.prlimit(process.pid, resource.RLIMIT_CPU, (30, 30))
        message = process.stderr.read().decode()
        _, status, usage = os.wait4(process.pid, 0)
    assert os.waitstatus_to_exitcode(status) == 2, message
    assert cause in message and f"{name}:" in message
    assert usage.ru_maxrss < 500 * 1024
    print(f"{usage.ru_utime + usage.ru_stime:.2f} s, {usage.ru_maxrss >> 10} MiB")
