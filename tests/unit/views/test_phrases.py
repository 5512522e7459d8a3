import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.phrases import ranges


@pytest.mark.parametrize(
    ("names", "text"),
    [
        ("n8 n9 n10 n11", "n8 to n11"),
        ("n1 n2 n3", "n1, n2, n3"),
        ("n1 n2 n3 n4 n6 n7 n8 n9", "n1 to n4, n6 to n9"),
        ("r1-08.a r1-09.a r1-10.a r1-11.a r2-12.a", "r1-08.a to r1-11.a, r2-12.a"),
        ("a a a a", "a, a, a, a"),
    ],
)
def test_a_range_hides_no_gap(names, text):
    assert ranges(names.split()) == text
