"""A task list in the config-download folder is not the one that the templates give."""

from __future__ import annotations

from collections.abc import Iterator

from ..._model.extraction import NoticeKind
from ..._plan.model import Procedure
from ..reading import notices
from ..rule import Context, Problem, Rule

_FIXES: dict[NoticeKind, str] = {
    "folder-differs": "Give the whole deploy command, and a folder that was downloaded after this workflow's "
    "prepare command; or use the folder alone. To run a patch, lay it on top with another --templates.",
    "folder-overridden": "To run the folder's version, use the folder alone.",
    "folder-of-another-workflow": "For those, run their prepare command and download the folder again.",
}


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    for kind, fix in _FIXES.items():
        for notice, _ in notices(procedure, kind):
            yield Problem(
                notice.origin,
                notice.detail,
                fix,
                mild=kind != "folder-differs",
                subject=notice.detail,
            )


RULE = Rule("folder-differs", "error", "The config-download folder differs from the templates", find)
