"""Why a host cannot go back. Pure functions of its snapshots."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

from ..._base.errors import UpstepError
from ..._base.phrases import named
from ..._model.snapshot import Change, Changes, Snapshot, WayBack

WITHOUT_PACKAGES = "upstep_undo_packages=false to put back only the containers and the configuration."
VOUCHED = "previous_config_dir"
_RIGHT_FOLDER = "Set upstep_previous_config_dir to the folder that the host was on before this update."
# Red Hat's solution 186763.
_NO_DOWNGRADE = re.compile(r"(glibc|dbus|selinux-policy)(-.*)?")
_CONFIGURATION = ("/etc/puppet/hieradata/", "/var/lib/config-data/")
# A minor update changes it on all hosts before any node's turn.
_UPDATED_EARLY = "ovn-controller"


def package_name(change: Change) -> str:
    return change["name"].rpartition(".")[0] or change["name"]


def for_data(before: WayBack, now: WayBack) -> Iterator[UpstepError]:
    if moved := [name for name, version in before.data.items() if now.data.get(name, version) != version]:
        yield UpstepError(
            f"Its data has moved on, and the old software may not read it. Changed: {'; '.join(moved)}.",
            fix="Correct the update and finish it, or restore the data from its backup.",
        )


def for_packages(
    packages: Sequence[Change], later: Collection[str], before: WayBack
) -> Iterator[UpstepError]:
    """``later`` names those that have changed since the update's end."""
    if again := [package_name(it) for it in packages if it["name"] in later]:
        yield UpstepError(
            f"These packages were changed again after the update: {', '.join(again)}.",
            fix=f"Take that change back first. Or set {WITHOUT_PACKAGES}",
        )
    names = (package_name(it) for it in packages if it["before"] and it["after"])
    if unsupported := [name for name in names if _NO_DOWNGRADE.fullmatch(name)]:
        yield UpstepError(
            f"Red Hat does not support a downgrade of {', '.join(unsupported)}.",
            fix=f"Set {WITHOUT_PACKAGES}",
        )
    if packages and not before.transaction:
        yield UpstepError(
            "Its packages have changed, and it had no history of dnf or yum before the update.",
            fix=f"Set {WITHOUT_PACKAGES}",
        )


def names_of_images(first: Snapshot, before: WayBack) -> dict[str, set[str]]:
    """By id, for the images that had a container."""
    tags = {image.id: image.names for image in before.images}
    names: dict[str, set[str]] = {}
    for container in first.containers.values():
        names.setdefault(container.digest, set(tags.get(container.digest, ()))).add(container.image)
    return names


def _repository(image: str) -> str:
    return re.sub(r"(:[\w.-]+)?(@.*)?$", "", image, count=1)


def for_folder(
    first: Snapshot,
    before: WayBack,
    changes: Changes,
    *,
    digest: str,
    images: Collection[str],
    finished: Mapping[str, bool],
    vouched: bool,
) -> Iterator[UpstepError]:
    """``digest`` and ``images`` are the folder's. ``finished`` says which earlier updates were from it."""
    names = names_of_images(first, before)
    ran = {name for it in first.containers.values() if it.is_up for name in names[it.digest]}
    agreeing = {_repository(name) for name in ran.intersection(images)}
    others = {_repository(name) for name in images if _UPDATED_EARLY not in name} - agreeing
    is_last = any(list(finished.values())[-1:])
    converged = changes["images"] or any(it["name"].startswith(_CONFIGURATION) for it in changes["files"])
    if wrong := sorted(name for name in ran if _repository(name) in others):
        cause = f"It ran {named(wrong)} before the update, which the previous folder does not have."
    elif digest == before.folder and converged and not is_last:
        cause = "The previous folder is the one that this update ran from."
    elif any(finished.values()) and not is_last:
        older = next(name for name, is_from_it in finished.items() if is_from_it)
        cause = f"The previous folder is that of '{older}', and the host has had '{[*finished][-1]}' since."
    elif not (agreeing or is_last or vouched):
        yield UpstepError(
            "Nothing shows that it was on the previous folder: no image of it, and no update from it.",
            fix=f"If you are sure that it was, add {VOUCHED} to upstep_provided.",
        )
        return
    else:
        return
    yield UpstepError(cause, fix=_RIGHT_FOLDER)
