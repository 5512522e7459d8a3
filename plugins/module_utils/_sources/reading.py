"""The one way from a source of either kind to task lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from .._extraction import Extraction
from .._secrets import Secrets
from .source import Source
from .tree.extract import extract


def read(
    source: Source, workflows: Mapping[str, Sequence[str]], *, secrets: Secrets, placeholders: bool = False
) -> Extraction:
    """``workflows`` has the keys of each one's lists. The hidden values that are met join ``secrets``."""
    return extract(source, workflows, secrets=secrets, placeholders=placeholders)
