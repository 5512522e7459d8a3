"""Every playbook of every release parses, given empty stand-ins for what its plan lists and nothing more."""

import os
import subprocess
from pathlib import Path

import pytest
import yaml
from support import releases
from support.cores import CORES, program
from support.layouts import SECTIONS
from support.shared import needs_shared

pytestmark = needs_shared
CHECKOUT = Path(__file__).parents[2] / ".dev"
UPSTREAM_FAULTS = {
    # A task with a name and a condition, and no module.
    "pike": {("invalid-task", "docker/services/pacemaker/haproxy.yaml:401")},
    # A line of a condition has slipped under a register.
    "rocky": {("invalid-register", "docker/services/aodh-evaluator.yaml:159")},
}
# Not upstream's fault: the corpus's site file has no EndpointMap, which these fast-forward tasks read.
SITE_FAULTS = {
    "queens": {("blank-endpoint", f"puppet/services/nova-base.yaml:{line}") for line in (196, 199)},
    "rocky": {("blank-endpoint", f"docker/services/nova-api.yaml:{line}") for line in (414, 417)},
}
WORKFLOWS = {
    "ocata": "upgrade",
    "pike": "upgrade update",
    "queens": "upgrade update fast_forward",
    "rocky": "upgrade update fast_forward external_upgrade",
    "train": "upgrade update external_upgrade external_update",
    "zed": "upgrade update external_upgrade external_update",
}


def accepted(release):
    return UPSTREAM_FAULTS.get(release, set()) | SITE_FAULTS.get(release, set())


def stand_ins(needs, folder):
    """Filters and variables are not looked up until a task runs."""
    for need in (need for need in needs if need["kind"] in ("module", "role")):
        *collection, name = need["name"].split(".")
        root = folder.joinpath("ansible_collections", *collection) if collection else folder
        modules = "plugins/modules" if collection else "library"
        path = root / (f"{modules}/{name}.py" if need["kind"] == "module" else f"roles/{name}/tasks/main.yml")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()


def entry_points(playbook, folder):
    """An imported role must have the file that tasks_from names."""
    for step_file in playbook.with_suffix("").glob("*/*.yml"):
        for arguments in role_imports(yaml.load(step_file.read_text(), yaml.CBaseLoader)):
            if "tasks_from" in arguments:
                (folder / "roles" / arguments["name"] / "tasks" / arguments["tasks_from"]).touch()


def role_imports(tasks):
    for task in tasks:
        if "ansible.builtin.import_role" in task:
            yield task["ansible.builtin.import_role"]
        yield from role_imports([inner for name in SECTIONS for inner in task.get(name, [])])


def syntax_check(core, playbook, folder):
    environment = {
        **os.environ,
        # The collections that come with the `ansible` package are hidden.
        "ANSIBLE_COLLECTIONS_SCAN_SYS_PATH": "false",
        "ANSIBLE_COLLECTIONS_PATH": f"{CHECKOUT}{os.pathsep}{folder}",
        "ANSIBLE_LIBRARY": str(folder / "library"),
        "ANSIBLE_ROLES_PATH": str(folder / "roles"),
    }
    command = [program(core, "ansible-playbook"), "-i", "localhost,", "--syntax-check", playbook]
    return subprocess.run(command, env=environment, stdin=subprocess.DEVNULL, capture_output=True, text=True)


@pytest.fixture(scope="module", params=releases.RELEASES)
def rendered(request, tmp_path_factory):
    release = request.param
    options = [word for rule, _ in accepted(release) for word in ("--accept", rule)]
    return release, releases.render(release, tmp_path_factory.mktemp(release), *options)


@pytest.mark.parametrize("release", releases.RELEASES)
def test_the_only_errors_are_the_ones_named_here_and_every_task_is_accounted_for(release):
    compilation = releases.compilation(release)
    errors = {(found.rule, found.origin.portable) for found in compilation.findings if found.blocks}
    assert errors == accepted(release)
    for procedure in compilation.plan.procedures:
        for tasks in procedure.lists:
            placed = {found.task for step in tasks.steps for found in step.occurrences()}
            omitted = {omission.lineage.task for omission in tasks.omissions}
            assert {found.task for found in tasks.walk() if not found.task.sections} <= placed | omitted


@pytest.mark.parametrize("core", CORES)
def test_every_playbook_parses(rendered, core, tmp_path):
    release, playbooks = rendered
    assert [playbook.stem for playbook in playbooks] == WORKFLOWS[release].split()
    for playbook in playbooks:
        folder = tmp_path / playbook.stem
        stand_ins([need for role in releases.manifest(playbook)["roles"] for need in role["needs"]], folder)
        entry_points(playbook, folder)
        done = syntax_check(core, playbook, folder)
        assert done.returncode == 0, f"{playbook.name}: {done.stderr}"
        assert "DEPRECATION" not in done.stderr


@pytest.mark.parametrize("core", CORES)
def test_the_check_reads_the_step_files(core, tmp_path):
    (playbook,) = releases.render("ocata", tmp_path, "--role", "Compute")
    done = syntax_check(core, playbook, tmp_path)
    assert done.returncode != 0
    assert "community.general.ini_file" in done.stderr
