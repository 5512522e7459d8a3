"""The one way from a source of either kind to task lists."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from .._base.errors import UpstepError
from .._base.secrets import Secrets
from .._model.extraction import Extraction, SourceRole
from .source import Readings, Source
from .tree.extract import extract
from .undeclared import concealed_role, learn_filled

if TYPE_CHECKING:
    from .folder.download import Download
    from .folder.values import Difference


def read(
    source: Source, workflows: Mapping[str, Sequence[str]], *, secrets: Secrets, placeholders: bool = False
) -> Extraction:
    """``workflows`` has the keys of each one's lists. The hidden values that are met join ``secrets``."""
    download = open_folder(source, secrets)
    if download is None:
        written = extract(source, workflows, secrets=secrets, placeholders=placeholders)
        roles = tuple(concealed_role(role, secrets) for role in written.roles)
        hides_more = roles != written.roles
        return replace(written, roles=roles, as_released=(lambda: written) if hides_more else None)
    if not source.has_templates:
        alone = download.alone(workflows, source)
        return replace(alone, as_released=lambda: _released(download).alone(workflows, source))
    return download.with_playbooks(_beside(download, source, workflows, placeholders), workflows)


def _beside(
    download: Download, source: Source, workflows: Mapping[str, Sequence[str]], placeholders: bool
) -> Extraction:
    from .differences import judged

    def differences_of(other: Source) -> list[Difference]:
        aside = replace(other, readings=Readings())
        roles = extract(aside, workflows, secrets=download.secrets, placeholders=True).roles
        return _filled(roles, download, other, placeholders=True)[1]

    def as_released() -> Extraction:
        former = _released(download)
        roles = _filled(extraction.roles, former, source, placeholders=True)[0]
        return former.with_playbooks(replace(extraction, roles=roles), workflows)

    extraction = extract(source, workflows, secrets=download.secrets, placeholders=True)
    if source.readings and source.readings.session:
        download.learn_hidden(source.readings.session)
    roles, found = completed(extraction.roles, download, source, placeholders=placeholders)
    differences = judged(found, source, differences_of)
    return replace(extraction, roles=roles, differences=differences, as_released=as_released)


def _released(download: Download) -> Download:
    from .folder.released import ReleasedDownload

    return ReleasedDownload(download.folder, download.secrets)


def open_folder(source: Source, secrets: Secrets) -> Download | None:
    if not source.config_dir:
        return None
    given = (
        source.environments,
        source.environment_directories,
        source.plan_environment_file,
        source.parameters,
    )
    if any(given) and not source.has_templates:
        raise UpstepError(
            "environments and parameters cannot change a config-download folder, which is already resolved",
            fix="give the templates too, or leave them out",
        )
    from .folder.download import Download  # It needs Jinja2, which is slow to import.

    return Download(source.config_dir, secrets)


def completed(
    roles: Sequence[SourceRole], download: Download, source: Source, *, placeholders: bool
) -> tuple[tuple[SourceRole, ...], list[Difference]]:
    """The templates' roles, filled from the folder and concealed, and where they still differ from it."""
    filled, differences = _filled(roles, download, source, placeholders=placeholders)
    for pair in zip(roles, filled, strict=True):
        learn_filled(download.concealer, *pair)
    return tuple(concealed_role(role, download.secrets, download.concealer) for role in filled), differences


def _filled(
    roles: Sequence[SourceRole], download: Download, source: Source, *, placeholders: bool
) -> tuple[tuple[SourceRole, ...], list[Difference]]:
    from .folder.values import with_values

    unknown = [name for name in download.role_names() if name not in [role.name for role in roles]]
    if unknown and not (source.roles or source.services):
        raise UpstepError(
            f"the folder has the role(s) {', '.join(unknown)}, which the roles file lacks",
            fix="give the site's own roles file with -r, or choose among the roles with --role",
        )
    filled, differences = with_values(roles, download, whole_cloud=not (source.roles or source.services))
    if not placeholders:
        _refuse_placeholders(filled)
    return filled, differences


def _refuse_placeholders(roles: Sequence[SourceRole]) -> None:
    running = (task for role in roles for tasks in role.lists.values() for task in tasks if not task.repeats)
    missing = [
        notice
        for task in running
        for notice in getattr(task.body, "notices", ())
        if notice.kind == "placeholder"
    ]
    if missing:
        names = ", ".join(dict.fromkeys(notice.subject for notice in missing))
        raise UpstepError(
            f"nothing gives a value for {names}, and the folder has no such task to take it from",
            origin=missing[0].origin,
            fix="set it with -e or -P, choose the site's roles with --role, or use the folder alone",
        )
