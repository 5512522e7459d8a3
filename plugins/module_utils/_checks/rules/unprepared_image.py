"""A task reads an image parameter that TripleO's client would have made from ContainerImagePrepare."""

from __future__ import annotations

from collections.abc import Iterator

from ..._plan.model import Procedure
from ..reading import notices
from ..rule import Context, Problem, Rule


def find(procedure: Procedure, context: Context) -> Iterator[Problem]:
    # A task tagged `never` is no milder: the system upgrade is such a one, and an old image fails nothing.
    for notice, _ in notices(procedure, "unprepared-image"):
        yield Problem(
            notice.origin,
            f"{notice.subject} may name an old image: {notice.detail}, and only TripleO's client applies it.",
            "Give the config-download folder with --config-dir; or give the file from 'openstack tripleo "
            "container image prepare --output-env-file' as the last -e; or set the image with -P.",
            subject=notice.subject,
        )


RULE = Rule("unprepared-image", "error", "An image parameter may still name the old image", find)
