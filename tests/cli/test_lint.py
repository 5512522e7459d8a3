import json
import shlex
from pathlib import Path

import yaml
from support.cli import ENVIRONMENT, refusal, upstep
from support.templates import service, write

ROOT = Path(__file__).parents[2]
LOST = service("widget", "[{name: Lost, ping: }, {tags: step1, ping: }]")


def test_an_error_gives_status_1_with_file_line_and_fix_until_accepted(tmp_path):
    write(tmp_path, {"widget.yaml": LOST})
    done = upstep("lint", "widget.yaml", cwd=tmp_path)
    assert done.returncode == 1
    assert "widget.yaml:3: No step selects 'Lost'" in done.stdout and "Fix: Tag it" in done.stdout
    accepted = upstep("lint", "widget.yaml", "--accept", "no-step", "--format", "json", cwd=tmp_path)
    (finding,) = json.loads(accepted.stdout)
    assert accepted.returncode == 0
    assert finding.items() >= {"rule": "no-step", "severity": "error", "line": 3, "accepted": True}.items()
    assert "Did you mean no-step?" in refusal("lint", "widget.yaml", "--accept", "nostep", cwd=tmp_path)


def test_a_variable_that_only_another_roles_service_sets_names_that_service(tmp_path):
    write(
        tmp_path,
        {
            "cluster.yaml": service("cluster", "[{when: step|int == 0, set_fact: {recreate: true}}]"),
            "widget.yaml": service("widget", "[{when: [step|int == 1, recreate|bool], ping: }]"),
            "env.yaml": "resource_registry: {S::Cluster: cluster.yaml, S::Widget: widget.yaml}",
            "roles.yaml": """
                - {name: Whole, ServicesDefault: [S::Cluster, S::Widget]}
                - {name: Part, ServicesDefault: [S::Widget]}
            """,
        },
    )
    done = upstep("lint", "-r", "roles.yaml", "-e", "env.yaml", "--format", "json", cwd=tmp_path)
    (finding,) = json.loads(done.stdout)
    assert (finding["rule"], finding["roles"]) == ("undefined-variable", ["Part"])
    assert "Only the service cluster sets it" in finding["message"]


def test_the_pre_commit_hook_checks_templates_and_passes_over_other_files(tmp_path):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    _, *arguments = shlex.split(hook["entry"])
    others = {"env.yaml": "parameter_defaults: {}", "idle.yaml": service("idle")}
    write(tmp_path, {"widget.yaml": LOST, **others})
    assert upstep(*arguments, *others, cwd=tmp_path).returncode == 0
    assert upstep(*arguments, *others, "widget.yaml", cwd=tmp_path).returncode == 1


def test_collections_are_found_where_ansible_playbook_finds_them(tmp_path, monkeypatch):
    modules = ["site.own.thing", "upstep.openstack.nova_service_info", "site.own.absent"]
    tasks = [{"when": "step|int == 1", module: {}} for module in modules]
    write(
        tmp_path,
        {
            "widget.yaml": service("widget", json.dumps(tasks)),
            "galaxy/ansible_collections/site/own/plugins/modules/thing.py": "",
        },
    )
    monkeypatch.setitem(ENVIRONMENT, "ANSIBLE_COLLECTIONS_PATH", str(tmp_path / "galaxy"))
    done = upstep("lint", "widget.yaml", "--format", "json", cwd=tmp_path)
    (finding,) = json.loads(done.stdout)
    assert finding["rule"] == "not-installed" and "site.own.absent" in finding["message"]
