"""What keeps a role out of a window, however deep it lies."""

from pathlib import Path

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._model.drivers import OWN_ROLES
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.schedule.across_hosts import Search

ONCE, PLAIN = "[{command: sync, run_once: true}]", "[{command: sync}]"
ROLE = "[{include_role: {name: db}}]"
MAIN = "roles/db/tasks/main.yml"


@pytest.fixture
def reason(tmp_path):
    def first(hook, files=None):
        for name, text in {"hook.yml": hook, **(files or {})}.items():
            (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)
        search = Search(lambda name: tmp_path / "roles" / name, str(tmp_path / "folder"))
        return next(search.in_file(tmp_path / "hook.yml"), "")

    return first


@pytest.mark.parametrize(
    ("tasks", "word"),
    [
        (ONCE, "run_once"),
        ("[{command: a, run_once: '{{ once }}'}]", "run_once"),
        ("[{<<: {run_once: yes}, command: !unsafe '{{ a }}'}]", "run_once"),
        ("[{block: [{command: a}], any_errors_fatal: true}]", "any_errors_fatal"),
        ("[{block: [], always: [{command: a, throttle: 2}]}]", "throttle"),
        ("[{ansible.legacy.pause: {seconds: 1}}]", "pause"),
        ("[{pause: }]", "pause"),
        ("[{local_action: pause seconds=1}]", "pause"),
        ("[{action: {module: ansible.builtin.add_host, name: a}}]", "add_host"),
        ("[{include_tasks: {file: hook.yml, apply: {run_once: true}}}]", "run_once"),
    ],
)
def test_every_spelling_is_found(reason, tasks, word):
    assert reason(tasks) == f"hook.yml uses {word}"


@pytest.mark.parametrize(
    "tasks",
    [
        "",
        "[{command: a, run_once: 'no', throttle: 0}]",
        "[{pause: , when: false}]",
        "- copy:\n    content: |\n      pause: 1\n      run_once: true",
        "[{include_tasks: hook.yml, when: again}]",
    ],
)
def test_what_only_looks_like_one_keeps_the_window(reason, tasks):
    assert reason(tasks) == ""


@pytest.mark.parametrize(
    ("hook", "between", "last"),
    [
        ("[{import_tasks: a.yml}]", {}, "a.yml"),
        ("[{include_tasks: file=a.yml}]", {}, "a.yml"),
        ("[{include_tasks: , args: {file: a.yml}}]", {}, "a.yml"),
        ("[{include_tasks: sub/b.yml}]", {"sub/b.yml": "[{import_tasks: {file: a.yml}}]"}, "sub/a.yml"),
        ("[{include_tasks: sub/b.yml}]", {"sub/b.yml": "[{include_tasks: a.yml}]"}, "a.yml"),
        ("[{include_tasks: a.yml}]", {}, "folder/a.yml"),
        (ROLE, {}, MAIN),
        (ROLE, {}, "folder/roles/db/tasks/main.yaml"),
        (ROLE, {MAIN: PLAIN}, "roles/db/handlers/main.yml"),
        ("[{import_role: name=db tasks_from=sync}]", {}, "roles/db/tasks/sync.yml"),
        (ROLE, {MAIN: "[{include_role: {name: base}}]"}, "roles/base/tasks/main.yml"),
        (ROLE, {"roles/db/meta/main.yml": "dependencies: [db, {role: base}]"}, "roles/base/tasks/main.yml"),
        (ROLE, {MAIN: "[{include_tasks: '{{ role_path }}/more/a.yml'}]"}, "roles/db/more/a.yml"),
        (ROLE, {MAIN: "[{include_tasks: 'on-{{ os }}.yml'}]"}, "roles/db/tasks/on-RedHat.yml"),
    ],
)
def test_includes_are_followed_to_their_end(reason, hook, between, last):
    found = reason(hook, {**between, last: ONCE})
    assert found.startswith(last.rpartition("/")[2]) and found.endswith("uses run_once")
    assert reason(hook, {last: PLAIN}) == ""


def test_a_role_s_file_that_nothing_includes_does_not_count(reason):
    assert reason(ROLE, {MAIN: PLAIN, "roles/db/tasks/other.yml": ONCE}) == ""


@pytest.mark.parametrize(
    ("hook", "files", "words"),
    [
        ("[{include_tasks: gone.yml}]", {}, "hook.yml includes gone.yml, which Upstep cannot see into"),
        ("[{include_tasks: '{{ os }}.yml'}]", {}, "includes {{ os }}.yml, which"),
        (ROLE, {}, "includes the role db, which"),
        ("[{include_role: {name: '{{ item }}'}}]", {}, "includes the role {{ item }}, which"),
        ("[{include_role: {name: db, tasks_from: '{{ a }}'}}]", {MAIN: PLAIN}, "{{ a }} of the role db"),
        (ROLE, {MAIN: "[{include_tasks: '{{ site_file }}'}]"}, "includes {{ site_file }}, which"),
        (ROLE, {MAIN: "[{include_tasks: '{{ there }}/main.yml'}]"}, "includes {{ there }}/main.yml, which"),
        ("[{import_tasks: a.yml}]", {"a.yml": "$ANSIBLE_VAULT;1.1;AES256\n3161"}, "cannot read a.yml"),
        ("[{import_tasks: a.yml}]", {"a.yml": "[{"}, "cannot read a.yml"),
        ("[{action: '{{module}} a=1'}]", {}, "names its module with a variable"),
    ],
)
def test_what_cannot_be_seen_counts(reason, hook, files, words):
    assert words in reason(hook, files)


@pytest.mark.parametrize("name", ["nova_upgrade_levels", "nova_drain", "nova_database", "package_update"])
def test_the_roles_that_a_template_may_include_keep_the_window(name):
    search = Search(lambda name: OWN_ROLES / name.removeprefix("upstep.openstack."))
    assert list(search.in_role(OWN_ROLES / name)) == []


def test_the_nova_scenario_s_hooks_keep_the_window():
    hooks = sorted((Path(__file__).parents[3] / "molecule/nova/hooks").glob("*.yml"))
    assert hooks and [why for hook in hooks for why in Search(lambda _: None).in_file(hook)] == []
