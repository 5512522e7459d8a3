"""What lint adds to extraction, on Train's default roles. Exits 1 if the target is missed.

Usage: python benchmarks/lint.py
"""

from __future__ import annotations

import sys

from _measure import UPSTEP, judge, least
from support import releases


def main() -> int:
    if not releases.CORPUS.is_dir():
        print("Skipped: it needs the Train tree in ../shared/corpus.")
        return 0
    source = releases.arguments("train")
    costs = least({command: [UPSTEP, command, *source] for command in ("extract", "lint")}, rounds=5)
    return judge([("lint, against extract", costs["lint"].seconds / costs["extract"].seconds, 2)])


if __name__ == "__main__":
    sys.exit(main())
