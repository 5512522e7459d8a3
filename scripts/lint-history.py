"""Lint and rehearse tripleo-heat-templates before and after commits that mend an upgrade or update task.

Usage: python scripts/lint-history.py CLONE [FOLDER]

It prints the findings that each commit makes go away or, if there are none, a rehearsal's faults.
With FOLDER, it also writes the changed templates' tasks there, for ansible-lint.
It needs a clone with the stable branches, and tripleo-ansible 6.0.0's modules in ANSIBLE_LIBRARY.

Six commits are the fixes of the Launchpad bugs 1860349, 1770598, 1765997, 1733924, 1831690 and 1931502.
The other 24 are the first, in the order of their hashes, that close a bug, name an update or upgrade in
their subject, and change only those task lists, in at most three templates.
"""

from __future__ import annotations

import itertools
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import (
    Compilation,
    NothingToRun,
    compile_plan,
)
from ansible_collections.upstep.openstack.plugins.module_utils._plan.analysis.digest import plan_digest
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.plugin_utils._rehearsing import containers
from ansible_collections.upstep.openstack.plugins.plugin_utils._rehearsing.trials import Rehearsal

COMMITS = """702988471 b0322730a b1d0ed091 aa8bf4b05 e26009fa9 6837633ea 00c21a9a1 06afcee78 0bf32c579
    164fac75a 223733ccc 353c2dede 38d19681a 3da1e7661 42d8a1c94 460d4771a 47d1430da 49e9d44d0
    4a599e372 531327eec 53650f963 598cf6977 5e3d90f85 5e9f855f7 665391f63 67c4988a5 8a432537d
    8ca2b598c 94aca797e a3a7099a3""".split()


def git(*arguments: str) -> bytes:
    return subprocess.run(["git", "-C", sys.argv[1], *arguments], check=True, capture_output=True).stdout


def findings(revision: str, files: list[str]) -> Counter[tuple[str, str]]:
    found: Counter[tuple[str, str]] = Counter()
    with tempfile.TemporaryDirectory() as tree:
        unpack(revision, tree)
        for name in files:
            try:
                source = Source(templates=(tree,), services=(name,))
                compiled = compile_plan(source, PlanOptions(), placeholders=True)
                found.update((f.rule, f.message) for f in compiled.findings if f.severity != "note")
            except NothingToRun:
                pass
            except UpstepError as error:
                found["unreadable", error.message] += 1
            if len(sys.argv) > 2:
                write_tasks(Path(tree, name), Path(sys.argv[2], revision.replace("^", "-before"), "tasks"))
    return found


def rehearsed(commit: str, files: list[str]) -> Counter[str]:
    """The faults in the lists that the commit changes, which it makes go away."""
    found: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as work:
        trees = [Path(work, side) for side in ("before", "after")]
        for tree, revision in zip(trees, (f"{commit}^", commit), strict=True):
            tree.mkdir()
            unpack(revision, str(tree))
        for name, workflow in itertools.product(files, ("update", "upgrade", "fast_forward")):
            with suppress(UpstepError):
                old, new = (
                    compile_plan(
                        Source(templates=(str(tree),), services=(name,)),
                        PlanOptions(workflows=(workflow,)),
                        placeholders=True,
                    )
                    for tree in trees
                )
                if plan_digest(old.plan.procedures) != plan_digest(new.plan.procedures) and (
                    before := faults(old, Path(work))
                ):
                    found += before - faults(new, Path(work))
    return found


def faults(compilation: Compilation, work: Path) -> Counter[str]:
    try:
        (trial,) = Rehearsal(compilation, {}, containers.DEFAULT_IMAGE, work).run()["trials"]
    finally:
        containers.remove_all(work)
    own = (fault for fault in trial["faults"] if fault["cause"] == "template")
    return Counter(f"'{it['name']}' {it['kind']}: {it['message'].splitlines()[0]}" for it in own)


def unpack(revision: str, tree: str) -> None:
    subprocess.run(["tar", "-xC", tree, "--exclude=releasenotes"], input=git("archive", revision), check=True)


def write_tasks(template: Path, folder: Path) -> None:
    lists = yaml.safe_load(template.read_bytes())["outputs"]["role_data"]["value"]
    folder.mkdir(parents=True, exist_ok=True)
    for key, tasks in lists.items():
        if ("upgrade" in key or "update" in key) and key.endswith("_tasks") and isinstance(tasks, list):
            (folder / f"{template.stem}-{key}.yml").write_text(yaml.safe_dump(tasks, sort_keys=False))


for commit in COMMITS:
    changed = (
        git("diff", "--name-only", f"{commit}^", commit, "--", "*.yaml", ":!releasenotes").decode().split()
    )
    print(git("log", "-1", "--format=%h %s", commit).decode().strip())
    gone = findings(f"{commit}^", changed) - findings(commit, changed)
    for rule, message in gone:
        print(f"    {rule}: {message}")
    for fault in () if gone else rehearsed(commit, changed):
        print(f"    rehearsal: {fault}", flush=True)
