"""Check the tasks for faults. The status is 1 if there are errors."""

from __future__ import annotations

import argparse
import json
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._checks.catalogue import SEVERITIES, rank, refuse_unknown_rules
from ...module_utils._checks.finding import Finding
from ...module_utils._compile.compiler import NothingToRun
from ...module_utils._model.settings import ACCEPT
from .flags import options_from
from .planning import add_plan_options, compile_from

_SHORT_REPORT = 20
"""Up to this many findings are all shown."""
_SHOWN_PER_RULE = 3


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--all", action="store_true", help="list every warning and note of a long report")
    parser.add_argument(
        "--each", action="store_true", help="check each TEMPLATE alone, and pass over files without tasks"
    )


def run(args: argparse.Namespace) -> int:
    refuse_unknown_rules(options_from(args, [ACCEPT])[ACCEPT.name])
    findings = _of_each(args) if args.each else compile_from(args, placeholders=True).findings
    if args.format == "json":
        print(json.dumps([_entry(finding) for finding in findings], indent=2))
    else:
        in_full = args.all or len(findings) <= _SHORT_REPORT
        for line in _text(findings, in_full=in_full):
            print(line)
        sys.stdout.flush()
        print(_summary(findings) + ("" if in_full else " --all lists every one."), file=sys.stderr)
    return int(any(finding.blocks for finding in findings))


def _of_each(args: argparse.Namespace) -> Sequence[Finding]:
    if not args.services:
        raise UpstepError(
            "--each has no templates to check.", fix="Name them, or leave it out to check roles."
        )
    findings: set[Finding] = set()
    for name in args.services:
        if Path(name).is_file() and not _may_hold_tasks(Path(name)):
            continue
        alone = argparse.Namespace(**{**vars(args), "services": [name]})
        try:
            findings.update(compile_from(alone, placeholders=True).findings)
        except NothingToRun:
            continue
    return sorted(findings, key=rank)


def _may_hold_tasks(path: Path) -> bool:
    # Without its zero bytes, UTF-16 spells these words too.
    content = path.read_bytes().replace(b"\0", b"")
    return b"heat_template_version" in content and b"role_data" in content


def _entry(finding: Finding) -> dict[str, Any]:
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "file": finding.origin.file,
        "line": finding.origin.line,
        "message": finding.message,
        "fix": finding.fix,
        "accepted": finding.accepted,
        "workflows": sorted({workflow for workflow, _ in finding.places}),
        "roles": sorted({role for _, role in finding.places}),
    }


def _text(findings: Sequence[Finding], *, in_full: bool) -> Iterator[str]:
    for (severity, rule), members in groupby(findings, lambda finding: (finding.severity, finding.rule)):
        group = list(members)
        shown = group if in_full or group[0].blocks else group[:_SHOWN_PER_RULE]
        part = "" if len(shown) == len(group) else f"{len(shown)} of "
        yield f"{severity}: {rule} ({part}{len(group)}{', accepted' if group[0].accepted else ''})"
        for fix, alike in groupby(shown, lambda finding: finding.fix):
            yield from (f"  {finding.origin}: {finding.message}" for finding in alike)
            yield f"    Fix: {fix}"


def _summary(findings: Sequence[Finding]) -> str:
    counts = Counter("accepted" if finding.accepted else finding.severity for finding in findings)
    parts = [f"{counts[name]} {name}{'s' * (counts[name] != 1)}" for name in SEVERITIES if counts[name]]
    parts += [f"{counts['accepted']} accepted"] if counts["accepted"] else []
    return f"{', '.join(parts) or 'No findings'}."
