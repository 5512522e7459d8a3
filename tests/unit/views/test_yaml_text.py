import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.yaml_text import dump


def test_subclasses_of_the_built_in_types_are_written_as_those():
    class Stubborn(str):
        """Core 2.16's text stays its own type under str()."""

        def __str__(self):
            return self

    others = [
        type("Own", (kind,), {})(value) for kind, value in ((int, 1), (float, 0.5), (list, [2]), (dict, {}))
    ]
    assert yaml.safe_load(dump({Stubborn("key"): [Stubborn("a\nb"), *others, True]})) == {
        "key": ["a\nb", 1, 0.5, [2], {}, True]
    }
