"""YAML as Heat reads it, and as people save it."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._hot.files import read_text
from ansible_collections.upstep.openstack.plugins.module_utils._hot.limits import MAX_DEPTH
from ansible_collections.upstep.openstack.plugins.module_utils._hot.loader import parse
from ansible_collections.upstep.openstack.plugins.module_utils._hot.values import Text

CLEAN = "name: Arrêt\nscript: |\n  one\n  two\nlist:\n  - a\n"


def load(content):
    return parse(Text(content, "file.yaml"))


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("Arrêt", "Arrêt\t").replace("- a", "- a\t\t").replace("list:", "list:\t"),
        f"---\n{CLEAN}...\n",
        f"{CLEAN}---\n",
    ],
    ids=["byte-order mark", "CRLF", "trailing tabs", "document marks", "empty second document"],
)
def test_a_file_as_saved_equals_the_clean_one(tmp_path, saved):
    path = tmp_path / "file.yaml"
    path.write_bytes(saved.encode())
    assert parse(read_text(str(path))) == {"name": "Arrêt", "script": "one\ntwo\n", "list": ["a"]}


def test_another_encoding_is_refused_at_its_line(tmp_path):
    path = tmp_path / "file.yaml"
    path.write_bytes(f"# one\n{CLEAN}".encode("latin-1"))
    with pytest.raises(UpstepError, match=r"file.yaml:2: the file is not UTF-8"):
        read_text(str(path))


def test_scalars_and_keys_are_heats():
    assert load("{1: 2017-02-24, true: 0644, ~: no}") == {"1": "2017-02-24", "true": 420, "null": False}


def test_merge_keys_yield_to_own_keys_and_to_earlier_maps():
    assert load("- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b]}")[2] == {"x": 3, "y": 1, "z": 2}


def test_the_last_of_repeated_keys_wins_and_is_noticed():
    body = load("a: 1\nb: 2\na: 3")
    assert body == {"a": 3, "b": 2}
    assert [(notice.subject, notice.origin.line) for notice in body.repeated] == [("a", 3)]


def test_the_depth_limit_is_exact():
    assert str(load("[" * MAX_DEPTH + "]" * MAX_DEPTH)).count("[") == MAX_DEPTH
    with pytest.raises(UpstepError, match="nested deeper"):
        load("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1))


@pytest.mark.parametrize(
    ("content", "line", "cause"),
    [
        ("# comment\nMy template\n\na: 1\nb: 2", 2, "title"),
        ("Title\n---\na: 1", 1, "title"),
        ("a:\n\tb: 1", 2, "not tabs"),
        ("a: 1\nb: {{ c }}", 2, "quote a value"),
        ("a: 1\nb:\xa02\n\nc: 3", 4, "no-break spaces in line 2"),
        ("a: 1\nb: !vault x", 2, "YAML tag"),
        ("a: 1\nb: *c", 2, "no anchor"),
        ("a: 1\n---\nb: 2", 2, "more than one"),
        ("a: 1\nb: \x00", 2, "remove the character"),
    ],
)
def test_a_fault_names_its_line_and_cause(content, line, cause):
    with pytest.raises(UpstepError, match=cause) as caught:
        load(content)
    assert caught.value.origin.line == line
