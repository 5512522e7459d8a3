"""Pre-flight's look at the way back: what an undo will put back on a host, and what an update must keep."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from dataclasses import replace

from ..._base.errors import UpstepError
from ..._model import settings as table
from ..._model.snapshot import Change, Changes, Image, Snapshot, WayBack
from ..._model.workflows import CONVERGE, UNDO, UPDATE
from ..host.journal import Journal
from ..host.model import Host, PutBack
from ..host.remote import Execute
from ..look.camera import Camera
from ..look.changes import changes_in
from ..look.gate import is_sidecar
from ..state import Run
from ..variables import Variables
from . import refusals

# rpm lists a signing key as a package, of which no history knows.
_KEY = "gpg-pubkey"
_QUEENS_CONTAINERS = "role_data_docker_config"


def foreword_of_update(run: Run, variables: Variables) -> list[str]:
    kept = ["the present packages in a repository"]
    if run.manifest["config_dir"]:
        previous = variables.read(table.PREVIOUS_CONFIG_DIR)
        kept += ["the present images in the registry", previous or "the previous config-download folder"]
    return [f"To be able to undo this update, keep: {'; '.join(kept)}."]


def plan_put_back(run: Run, host: Host, old: Journal | None, variables: Variables, execute: Execute) -> None:
    if host.has_no_part or old is None:
        return
    camera = Camera(execute, host.options.state_dir, run.snapshot_name)
    killed = old.workflow == UPDATE.name and old.state == "running"
    seen = camera.look_back(old.snapshot or "", killed_in=run.journal_name if killed else "")
    first, changes = seen.first, changes_in(seen)
    if not (first and first.way_back and changes and seen.way_back):
        raise UpstepError(
            f"It has no snapshot from before '{old.id}', so what to put back is unknown.",
            fix="Correct the update and finish it, or restore the host from its backup.",
        )
    with_packages = variables.read(table.UNDO_PACKAGES)
    differing = [it for it in changes["packages"] if refusals.package_name(it) != _KEY]
    packages, before = differing if with_packages else [], first.way_back
    if old.workflow == UNDO.name and old.state == "done" and not (packages or run.settings.start_over):
        host.state, host.journal = "already-done", old
        run.save_changes(host.name, changes)
        return
    if with_packages and seen.unlisted:
        raise UpstepError(f"{', '.join(seen.unlisted)} gives no list of packages.", fix="Remove the cause.")
    has_hook, waived = CONVERGE in host.options.hooks, variables.read(table.CONVERGE, role=host.role)
    wanted = [] if waived else variables.render(run.role(host.role)["images"])
    problems = [
        *refusals.for_data(before, seen.way_back),
        *refusals.for_packages(packages, seen.later, before),
        *_for_converge(run, host, first, before, changes, variables),
    ]
    converges = has_hook or bool(run.manifest["config_dir"] and not waived)
    if not (converges or with_packages):
        problems.append(
            UpstepError("With no converge and no packages, nothing would go back.", fix="Allow one of them.")
        )
    host.problems += map(str, problems)
    images = list(_images(first, before, wanted))
    ids = {image.id for image in images}
    containers = {name: it.digest for name, it in first.containers.items() if it.digest in ids}
    containers = {name: digest for name, digest in containers.items() if not is_sidecar(name)}
    host.put_back = PutBack(
        packages, before.manager, before.transaction, images, containers, killed and with_packages
    )
    moved = [it for it in changes["images"] if it["name"] in containers]
    source = "your upstep_converge_tasks, which must give the old one" if has_hook else "the previous folder"
    host.foreword = [
        *([f"Will put back these packages: {', '.join(map(_going_back, packages))}."] if packages else ()),
        *([f"Will leave {len(differing)} changed package(s) as they are."] if differing != packages else ()),
        *([f"Will put back these images: {', '.join(map(_image_words, moved))}."] if moved else ()),
        *([f"Will put back the configuration with {source}."] if converges else ()),
    ]


def _for_converge(
    run: Run, host: Host, first: Snapshot, before: WayBack, changes: Changes, variables: Variables
) -> Iterator[UpstepError]:
    role = run.role(host.role)
    if not run.manifest["config_dir"]:
        if before.folder:
            yield UpstepError(
                "Its update ran from a config-download folder, so only the previous one can undo it.",
                fix="Name it with upstep_previous_config_dir.",
            )
        return
    images = variables.render(role["images"])
    yield from refusals.for_folder(
        first,
        before,
        changes,
        digest=run.manifest["folder_digest"],
        images=images,
        finished={name: it.partition("+")[0] == role["digest"] for name, it in host.journal.finished.items()},
        vouched=refusals.VOUCHED in run.settings.provided,
    )
    new = {(it["after"] or "").rpartition(" ")[0] for it in changes["images"]} - {*images}
    if any(f"'{name}'" in str(variables.values.get(_QUEENS_CONTAINERS, "")) for name in new):
        yield UpstepError(
            "The inventory has the update's containers, and converge would start those.",
            fix="Give the previous folder's inventory, with -i.",
        )


def _images(first: Snapshot, before: WayBack, wanted: Collection[str]) -> Iterator[Image]:
    """The folder's own, also under other names, such as the fixed one that a cluster starts."""
    names = refusals.names_of_images(first, before)
    for image in (it for it in before.images if names.get(it.id, set()).intersection(wanted)):
        yield replace(image, names=tuple(sorted(it for it in names[image.id] if ":" in it and "@" not in it)))


def _going_back(change: Change) -> str:
    name, old, new = refusals.package_name(change), change["before"], change["after"]
    return (
        f"{name} {new} to {old}" if old and new else f"{name} {old} (install)" if old else f"{name} (remove)"
    )


def _image_words(change: Change) -> str:
    return f"{change['name']} to {(change['before'] or '').rpartition(' ')[0].rpartition('/')[2]}"
