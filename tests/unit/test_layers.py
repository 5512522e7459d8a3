"""Every file is in a layer, the layers import one way, and there is no circle."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

PLUGINS = Path(__file__).parents[2] / "plugins"
CORE = PLUGINS / "module_utils"
GROUND = {"_base", "_model"}
BELOW = {
    "_base": set(),
    "_model": {"_base"},
    "_hot": GROUND,
    "_sources": GROUND | {"_hot"},
    "_plan": GROUND,
    "_checks": GROUND | {"_plan"},
    "_emit": GROUND | {"_plan"},
    "_views": GROUND | {"_plan", "_checks", "_emit"},
    "_compile": GROUND | {"_sources", "_plan", "_checks", "_emit"},
    "_rehearsal": GROUND | {"_plan", "_emit"},
    "_rollout": GROUND,
    "_drivers": GROUND | {"_rollout"},
}
PLAN_FLOORS = ("syntax", "order", "analysis")


def imported(path):
    """Our own files as paths, and other packages by name. Late imports and those for types count too."""
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom) and not node.level:
            yield node.module
        elif isinstance(node, ast.ImportFrom):
            base = path.parents[node.level - 1].joinpath(*(node.module or "").split("."))
            for alias in node.names:
                candidates = (base / f"{alias.name}.py", base.with_suffix(".py"))
                yield next(filter(Path.is_file, candidates), base / "__init__.py")


IMPORTS = {path: set(imported(path)) for path in PLUGINS.rglob("*.py")}


def own(path):
    return {found for found in IMPORTS[path] if isinstance(found, Path)}


def test_every_file_is_in_a_layer():
    assert {path.relative_to(CORE).parts[0] for path in CORE.rglob("*.py")} == BELOW.keys()


@pytest.mark.parametrize("layer", BELOW)
def test_a_layer_imports_only_what_is_below_it(layer):
    allowed = [CORE / name for name in (layer, *BELOW[layer])]
    assert not [
        f"{path.name} imports {found}"
        for path in (CORE / layer).rglob("*.py")
        for found in own(path)
        if not any(map(found.is_relative_to, allowed))
    ]


def test_the_core_knows_nothing_of_ansibles_controller():
    names = {name for path in CORE.rglob("*.py") for name in IMPORTS[path] - own(path)}
    assert {name for name in names if name.startswith("ansible")} == {"ansible.module_utils.basic"}


@pytest.mark.parametrize("floor", PLAN_FLOORS[:-1])
def test_the_plan_is_read_then_ordered_then_analysed(floor):
    found = {found.parent.name for path in (CORE / "_plan" / floor).glob("*.py") for found in own(path)}
    assert found and not found & set(PLAN_FLOORS[PLAN_FLOORS.index(floor) + 1 :])


def test_there_is_no_circle():
    assert len(list(TopologicalSorter({path: own(path) for path in IMPORTS}).static_order())) == len(IMPORTS)
