"""Flags, variables, module options, the manual and the surveys all come from the one table."""

import argparse
import re
import runpy
from pathlib import Path

import pytest
import yaml
from ansible_collections.upstep.openstack.plugins.doc_fragments.source import ModuleDocFragment
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._compile.request import ARGUMENT_SPEC
from ansible_collections.upstep.openstack.plugins.module_utils._model import settings
from ansible_collections.upstep.openstack.plugins.module_utils._model.settings import TABLE
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli import flags, plan
from support.awx_document import TEMPLATES, WORKFLOW, questions

ROOT = Path(__file__).parents[2]
PAGES = {path.name: path.read_text() for path in (ROOT / "docs").glob("*.md")}
QUESTIONS = {name: it for job in (*TEMPLATES.values(), WORKFLOW) for name, it in questions(job).items()}


def parsed(*words):
    parser = argparse.ArgumentParser()
    plan.configure(parser)
    return parser.parse_intermixed_args(words)


@pytest.mark.parametrize(
    ("name", "given", "read"),
    [
        ("window", "50 %", "50%"),
        ("window", " ", None),
        ("batch", {"Compute": 2, "default": 9}, "2"),
        ("batch", "{Web: 2, default: 10%}", "10%"),
        ("batch", "Web=1\nCompute = 2", "2"),
        ("batch", "Web: 1\nCompute: 2", "2"),
        ("batch", "Web=3", None),
        ("drivers", "Compute=haproxy,ceph", ["haproxy", "ceph"]),
        ("health_commands", "LANG=C check a,b\n[ -e /run ]", ["LANG=C check a,b", "[ -e /run ]"]),
        ("converge_tasks", "/a=b.yml", "/a=b.yml"),
        ("config_dir", "$HOME/folder", "/home/stack/folder"),
        ("environments", "~/a.yaml, b.yaml", ["/home/stack/a.yaml", "b.yaml"]),
        ("id", "2027.10", "2027.10"),
        ("id", 202703, "202703"),
        ("deadline", "1970-01-01T01:01+0100", 60),
        ("prefetch", "No", False),
        ("phases", "upgrade_tasks, converge", ["upgrade", "converge"]),
        ("skip", "c1:Stop a, b and c\nc2:converge", ["c1:Stop a, b and c", "c2:converge"]),
    ],
)
def test_a_variable_is_read_as_its_type(monkeypatch, name, given, read):
    monkeypatch.setenv("HOME", "/home/stack")
    assert TABLE[f"upstep_{name}"].parse(given, "Compute") == read


@pytest.mark.parametrize(
    ("name", "given"),
    [("id", 2027.10), ("window", "5 0"), ("batch", 0), ("batch", "Web=1,Compute=2"), ("skip", "converge")],
)
def test_a_value_that_does_not_fit_is_refused(name, given):
    with pytest.raises(UpstepError, match=f"upstep_{name} is "):
        TABLE[f"upstep_{name}"].parse(given, "Compute")


@pytest.mark.parametrize(
    ("words", "name", "read"),
    [
        (["--role", "A,B", "--role", "C"], "roles", ["A", "B", "C"]),
        (["-e", "a,b.yaml"], "environments", ["a,b.yaml"]),
        (["-P", "A= b=c ", "-P", "D="], "parameters", {"A": " b=c ", "D": ""}),
        (["-r", "first", "-r", "last"], "roles_file", "last"),
        (["--templates"], "templates", ["/usr/share/openstack-tripleo-heat-templates"]),
        (["--max-step", "0"], "max_step", 0),
        (["--workflow", "update,upgrade"], "workflows", ["update", "upgrade"]),
        ([], "hosts", "all"),
    ],
)
def test_a_flag_is_read_through_the_table(words, name, read):
    assert flags.options_from(parsed(*words), settings.OF_REQUEST)[name] == read


def test_a_flag_by_role_adds_up_to_a_map():
    args = parsed("--batch", "Compute=2", "--batch", "50 %", "--batch", "{Web: 3}", "--canary", "0")
    assert flags.variables_from(args, settings.OF_SCHEDULE) == {
        "upstep_batch": {"Compute": "2", "default": "50%", "Web": "3"},
        "upstep_canary": {"default": "0"},
    }


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["--hosts", ""], "--hosts is blank"),
        (["--max-step", "-1"], "--max-step is '-1'"),
        (["--max-step", "x", "--max-step", "1"], "--max-step is 'x'"),
        (["--workflow", "finalize"], "Choose among upgrade, update"),
        (["--dialect", "steps"], "Give tags or conditions"),
        (["-P", "walrus"], "--parameter needs a name, = and a value"),
    ],
)
def test_a_flag_that_cannot_be_obeyed_is_refused(words, said):
    with pytest.raises(UpstepError, match=said) as refusal:
        flags.options_from(parsed(*words), settings.OF_REQUEST)
    assert "walrus" not in str(refusal.value)


def test_the_modules_document_the_options_that_they_take():
    options = yaml.safe_load(ModuleDocFragment.DOCUMENTATION)["options"]
    assert all(option.pop("description") for option in options.values())
    assert options == ARGUMENT_SPEC
    assert options["services"] == {"type": "list", "elements": "path", "default": []}


def test_the_manuals_tables_are_up_to_date():
    written = runpy.run_path(str(ROOT / "scripts/write-reference.py"))["written"]
    assert not [name for name, page in PAGES.items() if written(page) != page], "Run `make reference`."


def test_the_manuals_tables_have_every_setting_once():
    marks = [mark for page in PAGES.values() for mark in re.findall(r"<!-- make reference: (.*) -->", page)]
    listed = [setting.variable for name in " ".join(marks).split() for setting in getattr(settings, name)]
    assert sorted(listed) == sorted(TABLE)


@pytest.mark.parametrize("variable", QUESTIONS)
def test_a_survey_offers_what_the_setting_takes_and_keeps_its_default(variable):
    question, setting = QUESTIONS[variable], TABLE[variable]
    bounds = [question["min"], question["max"]] if question["type"] == "integer" else []
    assert None not in [setting.parse(answer) for answer in question.get("choices", bounds)]
    if setting.type.option == "dict":
        assert question["type"] == "textarea"
    if "default" in question and not question["required"]:
        assert setting.parse(question["default"]) == setting.default
