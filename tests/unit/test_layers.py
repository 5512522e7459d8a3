"""The layers import one way only, as docs/architecture.md says."""

import ast
from pathlib import Path

import pytest

CORE = Path(__file__).parents[2] / "plugins/module_utils"
GROUND = {"_deployment", "_errors", "_lists", "_passwords", "_script", "_secrets", "_extraction"}
BELOW = {
    "_hot": set(),
    "_sources": {"_hot"},
    "_plan": set(),
    "_nova": {"_plan"},
    "_clusters": set(),
    "_checks": {"_plan", "_nova"},
    "_emit": {"_plan"},
    "_views": {"_plan", "_checks", "_emit"},
    "_rollout": {"_plan", "_checks", "_emit", "_views"},
}


def imports(layer):
    """Our layers by their folder's name, and other packages by theirs."""
    for path in (CORE / layer).rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and (
                not node.level or not path.parents[node.level - 1].is_relative_to(CORE / layer)
            ):
                yield (node.module or node.names[0].name).partition(".")[0]


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_imports_only_what_is_below_it(layer):
    found = set(imports(layer)) - {"__future__"}
    assert found
    assert {name for name in found if name.startswith("_")} <= GROUND | BELOW[layer]
    assert not found & {"ansible", "ansible_collections", "plugin_utils"}
