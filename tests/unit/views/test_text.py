from ansible_collections.upstep.openstack.plugins.module_utils._views.text import plan_text
from support.plans_shown import at, compiled, write_service


def text_of(*paths, **source):
    done = compiled(*paths, **source)
    return plan_text(done.plan, done.findings)


def section(text, title):
    return text.split(f"\n{title}\n")[1].split("\n\n")[0]


def test_each_value_names_who_set_it(tmp_path):
    names = ["Plain", "Site", "Given", "Missing"]
    parameters = {name: {"type": "string", "default": "stock"} for name in names[:3]}
    task = at(1, "show", debug={"msg": [{"get_param": name} for name in names]})
    path = write_service(tmp_path, [task], parameters={**parameters, "Missing": {"type": "string"}})
    site = tmp_path / "site.yaml"
    site.write_text("parameter_defaults:\n  Given: beaten\n  Site: ours\n")
    step = section(
        text_of(path, environments=(str(site),), parameters={"Given": "typed"}), "upgrade_tasks step 1"
    )
    assert f"Plain = stock (the default at {path}:" in step
    assert f"Site = ours (set at {site}:3)" in step
    assert "Given = typed (given as an option)" in step
    assert "Missing = " in step and f"(NOT SET, declared at {path}:" in step


def test_tasks_that_do_not_run_are_listed_with_the_reason(tmp_path):
    first = write_service(tmp_path, [at(1, "twice"), {"name": "off", "when": False, "debug": None}], "first")
    left_out = section(
        text_of(first, write_service(tmp_path, [at(1, "twice")], "second")), "Tasks that do not run"
    )
    assert "collapsed, in upgrade_tasks of second: it equals first.yaml:" in left_out
    assert f"off ({first}:" in left_out and "its condition is false" in left_out


def test_repairs_needs_and_differences_are_shown(tmp_path):
    tasks = [
        at(1, "probe", command="true", register="r"),
        at(8, "late", when=["r|failed"], include_role={"name": "ours"}),
    ]
    text = text_of(write_service(tmp_path, tasks))
    assert "repaired (" in section(text, "upgrade_tasks step 8") and "r is failed" in text
    assert "role ours, " in section(text, "Needs")
    assert "step-out-of-range" in text.split("Differences from TripleO\n")[1].split("\nFindings\n")[0]


def test_a_task_of_every_step_is_spelled_out_once(tmp_path):
    text = text_of(write_service(tmp_path, [{"name": "each", "command": "uptime"}, at(1, "one")]))
    assert (text.count("command: uptime"), text.count(", as before")) == (1, 5)


def test_a_long_script_says_how_much_is_left_out(tmp_path):
    text = text_of(write_service(tmp_path, [at(1, "long", shell="\n".join(f"echo {n}" for n in range(20)))]))
    assert "echo 4\n" in text and "echo 5" not in text and "... 15 more lines" in text


def test_template_text_cannot_steer_the_terminal_or_forge_a_line(tmp_path):
    name = "a\x1b[2J\u202eb\nupgrade_tasks step 9"
    text = text_of(write_service(tmp_path, [at(1, name, shell=f"{name}\n{name}", when=[f"x == '{name}'"])]))
    assert all(line.isprintable() for line in text.split("\n"))
    assert "\nupgrade_tasks step 9" not in text and r"a\x1b[2J\u202eb upgrade_tasks step 9" in text
