import json

import pytest
from support.fleet import Fleet, service, traced

KEY = {"Key": {"type": "string", "hidden": True}}
USES_KEY = {
    "name": "log in",
    "when": "step|int == 2",
    "command": {"list_join": [" ", ["x", {"get_param": "Key"}]]},
}


@pytest.fixture
def fleet(tmp_path):
    return Fleet(tmp_path)


def call(fleet, *calls, options=()):
    """Each call is a module, its options, and task keywords. Gives their results and the output."""
    tasks = [
        {f"upstep.openstack.{module}": {"services": ["widget.yaml"], **given}, "register": f"r{index}"}
        | {"ignore_errors": True, **keywords}
        for index, (module, given, keywords) in enumerate(calls)
    ]
    results = ", ".join(f"r{index}" for index in range(len(calls)))
    tasks.append({"copy": {"dest": "results.json", "content": f"{{{{ [{results}] | to_json }}}}"}})
    playbook = fleet.write("play.yml", [{"hosts": "h1", "gather_facts": False, "tasks": tasks}])
    output = fleet.run(*options, playbook=playbook).output
    return json.loads((fleet.folder / "results.json").read_text()), output


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_the_info_module_gives_the_plan_and_fails_only_on_unusable_input(fleet):
    fleet.template(
        upgrade_tasks=[traced("start", 3), traced("stop", 1), {"when": "step == '2'", "comand": "x"}]
    )
    (good, bad), _ = call(
        fleet,
        ("upgrade_tasks_info", {}, {"check_mode": True}),
        ("upgrade_tasks_info", {"services": ["absent.yaml"]}, {}),
    )
    steps = good["plan"]["workflows"][0]["roles"][0]["steps"]
    assert [step["number"] for step in steps] == [1, 2, 3]
    assert (good["changed"], good["failed"]) == (False, False)
    assert "unknown-module" in [finding["rule"] for finding in good["findings"]]
    assert bad["failed"]
    assert "absent.yaml" in bad["msg"]


def test_rendering_has_check_mode_and_diff_and_changes_nothing_twice(fleet):
    fleet.template(upgrade_tasks=[traced("stop", 1)])
    (dry, first, second), output = call(
        fleet,
        ("upgrade_playbook", {"dest": "dry"}, {"check_mode": True, "diff": True}),
        ("upgrade_playbook", {"dest": "out"}, {}),
        ("upgrade_playbook", {"dest": "out"}, {}),
    )
    assert [result["changed"] for result in (dry, first, second)] == [True, True, False]
    assert not (fleet.folder / "dry").exists()
    assert "+    - name: stop" in output
    assert first["playbooks"] == {"upgrade": "out/upgrade.yml"}
    assert fleet.run(playbook="out/upgrade.yml").trace == ["h1:stop"]

    before = contents(fleet.folder / "out")
    fleet.template(upgrade_tasks=[{"when": "step|int == 1", "comand": "true"}])
    (refused,), _ = call(fleet, ("upgrade_playbook", {"dest": "out"}, {}))
    assert (refused["failed"], refused["changed"]) == (True, False)
    assert "widget.yaml:" in refused["msg"]
    assert contents(fleet.folder / "out") == before


def test_neither_module_shows_a_hidden_value_unasked(fleet):
    fleet.template(KEY, upgrade_tasks=[USES_KEY])
    given = {"parameters": {"Key": "w0rd"}}
    results, output = call(
        fleet,
        ("upgrade_tasks_info", given, {}),
        ("upgrade_playbook", {**given, "dest": "out"}, {"diff": True}),
        ("upgrade_tasks_info", {**given, "show_secrets": True}, {"no_log": True}),
        options=["-vvv"],
    )
    assert ["w0rd" in json.dumps(result) for result in results] == [False, False, True]
    assert "w0rd" not in output
    holding = [path for path, content in contents(fleet.folder / "out").items() if b"w0rd" in content]
    assert [path.stat().st_mode & 0o777 for path in holding] == [0o600]


def test_both_modules_know_which_drivers_a_service_calls_for(fleet):
    given = {"services": [fleet.write("db.yaml", service("mysql", update_tasks=[traced("stop", 1)]))]}
    (info, _), _ = call(
        fleet,
        ("upgrade_tasks_info", given, {"environment": {"OTHER": "kept"}}),
        ("upgrade_playbook", {**given, "dest": "out"}, {}),
    )
    (manifest,) = (fleet.folder / "out").rglob("run.json")
    assert info["plan"]["workflows"][0]["roles"][0]["drivers"] == ["galera"]
    assert json.loads(manifest.read_text())["roles"][0]["drivers"] == ["galera"]
