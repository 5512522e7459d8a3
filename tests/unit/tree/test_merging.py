"""A parameter that two environment files set, as each release's client merges it."""

import pytest
from support.sites import WIDGET, colour, painted


def merged(site, version, *values, first=""):
    files = {f"{at}.yaml": colour(value) for at, value in enumerate(values)}
    files["0.yaml"] += f"\n{first}"
    top = {"tree/overcloud.j2.yaml": f"heat_template_version: {version}"} if version else {}
    widget = WIDGET.replace("{type: string, default: plain}", "{type: json, default: {plain: 1}}")
    site.write({**files, **top, "tree/widget.yaml": widget})
    return painted(site.procedure(" ".join(f"-e {name}" for name in files)))


@pytest.mark.parametrize("version", ["ocata", "rocky", None])
@pytest.mark.parametrize(
    ("values", "expected"),
    [
        (["{a: {x: 1, y: 1}, b: 1}", "{a: {y: 2}, c: 2}"], {"a": {"x": 1, "y": 2}, "b": 1, "c": 2}),
        (["{a: [1], b: s}", "{a: [2], b: t}"], {"a": [2], "b": "t"}),
        (["{a: {x: 1}, b: 1}", "{a: null, b: null}", "{}", "null"], {"a": {"x": 1}, "b": None}),
        (["{a: 1}", "[b]"], ["b"]),
        (["[b]", "null"], {"plain": 1}),
    ],
)
def test_up_to_victoria_maps_merge_at_any_depth(site, version, values, expected):
    assert merged(site, version, *values) == expected


@pytest.mark.parametrize(
    ("version", "strategy", "expected"),
    [
        ("wallaby", "overwrite", {"a": [2]}),
        ("wallaby", "deep_merge", {"a": [1, 2], "b": 1}),
        (None, "deep_merge", {"a": [1, 2], "b": 1}),
        ("rocky", "overwrite", {"a": [2], "b": 1}),
    ],
)
def test_strategies_count_from_wallaby_on(site, version, strategy, expected):
    strategies = f"parameter_merge_strategies: {{Colour: {strategy}}}"
    assert merged(site, version, "{a: [1], b: 1}", "{a: [2]}", first=strategies) == expected
