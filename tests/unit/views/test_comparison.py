import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._views.comparison import compare
from ansible_collections.upstep.openstack.plugins.module_utils._views.comparison_text import comparison_text
from hypothesis import given, settings
from hypothesis import strategies as st
from support.plans_shown import at, document_of, write_service

A, B, C = at(1, "a"), at(1, "b"), at(1, "c")


@pytest.fixture(scope="module")
def changes(tmp_path_factory):
    folders = [tmp_path_factory.mktemp(name) for name in ("old", "new")]

    def between(old, new, **new_lists):
        paths = write_service(folders[0], old), write_service(folders[1], new, **new_lists)
        return compare(*map(document_of, paths))

    return between


def brief(found):
    return [(change["change"], (change["new"] or change["old"] or {}).get("name")) for change in found]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ([A, at(2, "b")], [at(2, "b"), A], []),
        ([at(1, "a", file="path=/x state=absent")], [at(1, "a", file={"state": "absent", "path": "/x"})], []),
        ([A], [B, A], [("added", "b")]),
        ([A, B], [B], [("removed", "a")]),
        ([A], [at(2, "a")], [("moved", "a")]),
        ([A, B, C], [B, C, A], [("moved", "a")]),
        ([A], [{**A, "name": "z"}], [("changed", "z")]),
        ([A], [at(2, "a", command="true")], [("moved", "a"), ("changed", "a")]),
        ([A], [{**A, "tags": "never"}], [("changed", "a")]),
        ([at(1, "a", set_fact={"x": 1})], [at(1, "a", set_fact={"x": True})], [("changed", "a")]),
        ([at(1, "x", block=[A])], [at(1, "x", block=[A], ignore_errors=True)], [("changed", "a")]),
        ([at(1, "x", block=[A, A])], [at(1, "x", block=[A])], [("removed", "a")]),
        ([at(1, "x", block=[A])], [at(1, "y", block=[A])], [("changed", None)]),
        (
            [{"name": "a", "tags": "step1", "ping": None}],
            [{"name": "a", "tags": "step2", "ping": None}],
            [("moved", "a")],
        ),
    ],
)
def test_kinds_of_change(changes, old, new, expected):
    assert brief(changes(old, new)) == expected


def test_a_task_of_every_step_changes_once(changes):
    (change,) = changes([A, {"name": "each", "command": "a"}], [A, {"name": "each", "command": "b"}])
    assert "in upgrade_tasks step 0, 1, 2, 3, 4, 5\n           command: a -> b" in comparison_text([change])


def test_a_task_that_no_longer_runs_says_why(changes):
    (change,) = changes([A, B], [A, {**B, "when": False}])
    assert (change["change"], change["note"]) == (
        "removed",
        "it is still there, but does not run: its condition is false",
    )


def test_a_new_workflow_and_a_new_variable_are_changes(changes):
    found = changes([A], [A], update_tasks=[B], ansible_group_vars={"level": 2})
    assert [(change["workflow"], change["change"]) for change in found] == [
        ("upgrade", "changed"),
        ("update", "added"),
        ("update", "added"),
    ]
    assert "variable level: (none) -> 2" in comparison_text(found)


def test_a_script_shows_the_lines_that_changed(changes):
    old, new = ("\n".join([*(f"echo {n}" for n in range(9)), last]) for last in ("rm a", "rm b"))
    text = comparison_text(changes([at(1, "a", shell=old)], [at(1, "a", shell=new)]))
    assert [line.strip() for line in text.splitlines()[3:7]] == ["command:", "echo 8", "- rm a", "+ rm b"]


TASKS = st.lists(
    st.builds(at, st.integers(1, 2), st.sampled_from("ab"), command=st.sampled_from(["x", "y"])),
    min_size=1,
    max_size=4,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(TASKS, TASKS)
def test_tasks_are_named_exactly_when_the_runs_differ(changes, old, new):
    def run(tasks):
        return sorted(
            dict.fromkeys((task["when"][0], task["name"], task["command"]) for task in tasks),
            key=lambda t: t[0],
        )

    found = changes(old, new)
    assert bool(found) == (run(old) != run(new))
    assert all(change["old"] or change["new"] for change in found)
