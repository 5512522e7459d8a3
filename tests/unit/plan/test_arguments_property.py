"""Ansible reads the same arguments in a rendered task as in the generated ``key=value`` text."""

import random

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._emit.step_file import StepWriter
from support.cores import CORES, ask
from support.plans import procedure_of

SEED, TASKS = 4, 1000
KEYS = ["name", "state", "path", "line", "chdir", "creates", "executable", "warn", "FOO"]
PLAIN = ["x", "/etc/a.conf", "0600", "yes", "a,b", "a=b", "*", "é", "{{ item }}", "{{a|d('x y')}}", "$1", "#"]
ODD = [" ", "  ", "\t", "\n", '"', "'", "\\", "\\n", '\\"', "\\'", "\\\\", "\\=", "\\x41", "\\.", "=", " \\ "]
ODD += ["{% if a %}b c{% endif %}", "{# c d #}", "{{", "}}", "{{ a == b }}", "{{ a\n}}"]
LEFT_OVER = {"_raw_params", "_variable_params"}
GAPS = [" "] * 12 + ["  ", "\n", " \\\n", "\n  ", " \n"]


def value(rng):
    text = "".join(rng.choice(ODD if rng.random() < 0.2 else PLAIN) for _ in range(rng.randint(0, 3)))
    quote = rng.choice(["", "", '"', "'"])
    return f"{quote}{text}{rng.choice(['', ' y']) if quote else ''}{quote}"


def generate(rng):
    module = rng.choice(["file", "file", "shell", "command"])
    bare = 0.03 if module == "file" else 0.6
    words = [
        value(rng) if rng.random() < bare else f"{rng.choice(KEYS)}={value(rng)}"
        for _ in range(rng.randint(1, 4))
    ]
    return {
        module: "".join(word + rng.choice(GAPS) for word in words[:-1])
        + words[-1]
        + rng.choice(["", "", "\n"])
    }


def rendered(body):
    """The action alone, as the step file has it; None if the plan calls the task broken."""
    procedure = procedure_of([{**body, "tags": "step1"}])
    if not procedure.steps:
        return None
    (task,) = yaml.safe_load(*StepWriter(procedure, (), None).texts(procedure.steps[0]).values())[0]["block"]
    return {key: item for key, item in task.items() if key not in ("name", "tags")}


def comparable(module, arguments):
    if module != "file":
        arguments.pop("warn", None)
    # Blanks around a command mean nothing.
    return {**arguments, "_raw_params": arguments.get("_raw_params", "").strip(" \n")}


@pytest.fixture(scope="module")
def pairs():
    rng = random.Random(SEED)
    return [(body, rendered(body)) for body in (generate(rng) for _ in range(TASKS))]


@pytest.mark.parametrize("core", CORES)
def test_rendered_arguments_are_the_ones_that_ansible_reads(pairs, core):
    answers = ask(core, "action", [task for body, ours in pairs for task in (body, ours or body)])
    for (body, ours), before, after in zip(pairs, answers[::2], answers[1::2], strict=True):
        if ours is None:
            assert "error" in before or ("file" in body and before[1].keys() & LEFT_OVER), body
        elif "error" in before:
            assert "error" in after or not body["file"].strip(), body
        else:
            assert "error" not in after, (body, ours)
            assert comparable(before[0], after[1]) == comparable(*before), (body, ours)


def test_most_texts_become_maps(pairs):
    values = [ours["ansible.builtin.file"] for body, ours in pairs if ours and "file" in body]
    assert len(values) > TASKS / 4
    assert sum(isinstance(found, dict) for found in values) > 0.75 * len(values)
