SECRET = "pa{{ss}}w0rd"


def test_a_hidden_value_reaches_its_task_as_text_and_no_log_or_report(fleet):
    content = {"str_replace": {"template": "key=KEY", "params": {"KEY": {"get_param": "Key"}}}}
    leak = {"str_replace": {"template": "echo 'KEY' >&2; false", "params": {"KEY": {"get_param": "Key"}}}}
    fleet.template(
        {"Key": {"type": "string", "hidden": True}},
        upgrade_tasks=[
            {"when": "step|int == 1", "copy": {"dest": f"{fleet.folder}/got", "content": content}},
            {"name": "leak", "when": "step|int == 2", "shell": leak},
        ],
    )
    site = fleet.write("site.yaml", {"parameter_defaults": {"Key": SECRET}})
    result = fleet.fails("-vvv", "--diff", upstep_environments=[site])
    assert (fleet.folder / "got").read_text() == f"key={SECRET}"
    assert result.hosts["h1"]["task"] == "leak"
    written = [*fleet.folder.glob("upstep-report.*"), *fleet.state("h1").iterdir()]
    assert not any("w0rd" in text for text in [result.output, *(path.read_text() for path in written)])


def test_the_command_that_resumes_holds_no_secret(fleet):
    fail = {"when": "step|int == 1", "fail": {"msg": {"get_param": "Key"}}}
    fleet.template({"Key": {"type": "string", "hidden": True}}, upgrade_tasks=[fail])
    result = fleet.fails("-e", "ansible_become_password=hunter2", upstep_parameters={"Key": "w0rd"})
    assert "upstep.openstack.upgrade" in result.report["resume"]
    assert not any(secret in result.output + str(result.report) for secret in ("hunter2", "w0rd"))
