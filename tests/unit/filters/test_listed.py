import pytest
from ansible_collections.upstep.openstack.plugins.filter.listed import listed


@pytest.mark.parametrize(
    ("value", "items"),
    [
        (None, []),
        (" ", []),
        (8774, ["8774"]),
        ("8774", ["8774"]),
        ("a, b\r\nc,\n", ["a", "b", "c"]),
        ('["a,b", 1]', ["a,b", "1"]),
        ("[::1]:80", ["[::1]:80"]),
        (["a,b", None, 80], ["a,b", "80"]),
    ],
)
def test_lists_and_their_text_forms(value, items):
    assert listed(value) == items


def test_commands_keep_their_commas():
    assert listed("[ -e a,b ]\ntrue", commas=False) == ["[ -e a,b ]", "true"]
