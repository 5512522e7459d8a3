import json

import pytest
from ansible_collections.upstep.openstack.plugins.plugin_utils._cli.stored import MAX_BYTES
from support.cli import refusal, upstep
from support.plans_shown import HIDDEN, ROOT, SECRET, at, first_role, write_service


def store(path, *options):
    source = ("-r", "roles_data.yaml", "-e", "environment.yaml")
    path.write_text(upstep("plan", *source, *options, "--format", "json", cwd=ROOT / "examples/nova").stdout)
    return path


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    return store(tmp_path_factory.mktemp("plans") / "old.json")


def test_a_changed_parameter_is_a_difference(plan, tmp_path):
    new = store(tmp_path / "new.json", "-P", "NovaRelease=28")
    done = upstep("diff", plan, new)
    assert done.returncode == 1
    assert "argument src: 27 -> 28\n" in done.stdout and done.stdout.endswith("\n1 changed.\n")
    (change,) = json.loads(upstep("diff", plan, new, "--format", "json").stdout)["changes"]
    assert (change["role"], change["fields"]) == (
        "Controller",
        [{"field": "argument src", "old": "27", "new": "28"}],
    )


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_plan_saved_another_way_is_the_same_plan(plan, tmp_path, encoding):
    saved = tmp_path / "saved.json"
    text = json.dumps({**json.loads(plan.read_text()), "added later": 1}, sort_keys=True, indent=4)
    saved.write_text(text, encoding=encoding, newline="\r\n")
    done = upstep("diff", plan, saved)
    assert (done.returncode, done.stdout) == (0, "No differences.\n")


def edited(change):
    def write(text):
        document = json.loads(text)
        change(document)
        return json.dumps(document)

    return write


def nested(depth):
    return [nested(depth - 1)] if depth else []


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: "", ":1: the file is not JSON"),
        (lambda text: "\n".join(text.splitlines()[:20]), ":20: the file is not JSON"),
        (lambda text: "[]", "this is not a plan"),
        (lambda text: '{"version": 1, "outcome": "done"}', "this is not a plan"),
        (lambda text: "[" * 100_000, "nesting too deep"),
        (edited(lambda plan: plan.update(version=2)), "has version 2, and this Upstep reads version 1"),
        (edited(lambda plan: first_role(plan).pop("steps")), "workflows.0.roles.0.steps is missing"),
        (
            edited(lambda plan: first_role(plan).update(name=None)),
            "roles.0.name has a value of the wrong kind",
        ),
        (edited(lambda plan: first_role(plan).update(variables={"a": nested(300)})), "deeper than the limit"),
    ],
)
def test_what_is_no_plan_is_refused(plan, tmp_path, damage, cause):
    (tmp_path / "bad.json").write_text(damage(plan.read_text()))
    message = refusal("diff", plan, "bad.json", cwd=tmp_path)
    assert "bad.json" in message and cause in message and "Fix:" in message


def test_a_missing_or_huge_file_is_refused(plan, tmp_path):
    assert "cannot read absent.json" in refusal("diff", "absent.json", plan, cwd=tmp_path)
    with (tmp_path / "huge.json").open("wb") as stream:
        stream.truncate(MAX_BYTES + 1)
    assert "larger than the limit" in refusal("diff", "huge.json", plan, cwd=tmp_path)


def test_hidden_values_in_a_plan_are_printed_only_when_asked_for(plan, tmp_path):
    path = write_service(
        tmp_path, [at(1, "log in", debug={"msg": {"get_param": "Password"}})], parameters=HIDDEN
    )
    for name, options in (("masked", ()), ("open", ("--show-secrets",))):
        (tmp_path / name).write_text(upstep("plan", path, "--format", "json", *options).stdout)
    assert "shows hidden values" in refusal("diff", "masked", "open", cwd=tmp_path)
    assert SECRET in upstep("diff", "masked", "open", "--show-secrets", cwd=tmp_path).stdout
