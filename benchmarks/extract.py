"""How fast extraction is, as ratios within one run. Exits 1 if a target is missed.

Usage: python benchmarks/extract.py [--heat-venv DIR] [--rounds N]

It reads the Train tree in ../shared/corpus.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

from _measure import UPSTEP, judge, least
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.module_utils._sources.tree.environments import REGISTRY
from ansible_collections.upstep.openstack.plugins.module_utils._sources.tree.site import Site

SHARED = Path(__file__).resolve().parents[2] / "shared"
TRAIN = SHARED / "corpus" / "train"
TREE, SITE = TRAIN / "tree", TRAIN / "site.env.yaml"
COPIES = 10
REFERENCE = re.compile(r"""(?:get_file: *|(?:type|::\w+): *(?=\S+\.yaml))["']?([\w.][\w./-]*)""")
FLOOR = """
import collections.abc, sys, yaml, yaql
for path in sys.argv[1:]:
    with open(path) as file:
        yaml.load(file, yaml.CSafeLoader)
yaql.YaqlFactory().create(), yaql.create_context()
"""


def extract_command(tree: Path, names: list[str]) -> list[object]:
    return [UPSTEP, "extract", "--templates", tree, "-e", SITE, *names]


def enlarge(folder: Path, names: list[str]) -> list[object]:
    """A tree with ten copies of every service, each with nested templates of its own."""
    shutil.copytree(TREE, folder, copy_function=shutil.copyfile)
    folder.chmod(0o755)
    for copy in range(1, COPIES):
        shutil.copytree(TREE / "deployment", folder / f"deployment{copy}", copy_function=shutil.copyfile)
    copied = [
        name.replace("deployment/", f"deployment{copy}/", 1) for copy in range(1, COPIES) for name in names
    ]
    assert len({*names, *copied}) == COPIES * len(names)
    return extract_command(folder, [*names, *copied])


def heat_command(venv: Path, folder: Path, names: list[str]) -> list[object]:
    """Heat needs every file present and rendered. Making that copy is not counted against it."""
    shutil.copytree(TREE, folder, copy_function=shutil.copyfile)
    for directory in (folder, *filter(Path.is_dir, folder.rglob("*"))):
        directory.chmod(0o755)
    trees = Site(Source(templates=(str(folder),))).trees
    pending, seen = [folder / name for name in (REGISTRY, *names)], set()
    while pending:
        path = Path(os.path.normpath(pending.pop()))
        if path in seen:
            continue
        seen.add(path)
        content = trees.text(str(path)).content if trees.exists(str(path)) else "absent\n"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        pending += (
            [path.parent / name for name in REFERENCE.findall(content)] if path.suffix == ".yaml" else []
        )
    oracle = SHARED / "heat-oracle" / "heat_oracle.py"
    return [
        venv / "bin/python",
        "-W",
        "ignore",
        oracle,
        "-e",
        folder / REGISTRY,
        "-e",
        SITE,
        *(folder / name for name in names),
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--heat-venv", type=Path, help="a venv with ../shared/heat-oracle/requirements.txt")
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()
    if not TRAIN.is_dir():
        print("skipped: this needs the Train tree in ../shared/corpus")
        return 0
    names = list(json.loads((TRAIN / "answers.json").read_text())[0]["expected"])
    with tempfile.TemporaryDirectory() as scratch:
        commands = {
            "floor": [sys.executable, "-c", FLOOR, *filter(Path.is_file, (TREE / name for name in names))],
            "upstep": extract_command(TREE, names),
            "tenfold": enlarge(Path(scratch, "large"), names),
        }
        if args.heat_venv:
            commands["heat"] = heat_command(args.heat_venv, Path(scratch, "heat"), names)
        print(f"Extracting {len(names)} Train templates")
        costs = least(commands, rounds=args.rounds)
    ours = costs["upstep"]
    targets = [
        (
            "time, against only loading the files and setting up yaql",
            ours.seconds / costs["floor"].seconds,
            2,
        ),
        ("time, ten times the tree", costs["tenfold"].seconds / ours.seconds, 12),
        ("memory, ten times the tree", costs["tenfold"].mebibytes / ours.mebibytes, 12),
    ]
    if "heat" in costs:
        print(f"time, against Heat: {ours.seconds / costs['heat'].seconds:.3f} (the aim is 0.1)")
    return judge(targets)


if __name__ == "__main__":
    sys.exit(main())
