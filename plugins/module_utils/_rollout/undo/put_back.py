"""Prove that a host's old packages and images are at hand, put them back, and see that they are back."""

from __future__ import annotations

from pathlib import Path

from ..._base.errors import UpstepError
from ..._base.passwords import without_passwords
from ..._model.drivers import cluster_units
from ..._model.stages import PUT_BACK
from ..host.model import Host, PutBack
from ..host.remote import Answer, Execute, Remote, run_script
from ..host.units import watched
from ..look.camera import Comparison
from ..look.changes import needing_a_boot
from .refusals import WITHOUT_PACKAGES, package_name

_SCRIPT = Path(__file__).with_name("put_back.sh").read_text(encoding="utf-8")


def _cause(answer: Answer) -> str:
    return without_passwords(" ".join(answer.cause.split()))


def prove(host: Host, execute: Execute) -> None:
    """It downloads, and changes nothing that runs."""
    wanted = host.put_back
    if not (wanted and any(stage.id == PUT_BACK for stage in host.pending)):
        return
    if wanted.packages:
        answer = run_script(execute, _SCRIPT, ["download", wanted.manager, str(wanted.transaction)])
        listed = set(answer.output.split())
        missed = [name for name in map(package_name, wanted.packages) if name not in listed]
        if missed or not answer.succeeded:
            cause = f"its history does not cover {', '.join(missed)}." if answer.succeeded else _cause(answer)
            fix = f"Put the old packages in a repository. Or set {WITHOUT_PACKAGES}"
            host.problems.append(str(UpstepError(f"{wanted.manager} cannot go back: {cause}", fix=fix)))
    # With its engine left down, this waits for the stage that starts it.
    for image in (it for it in wanted.images if it.engine not in host.journal.may_be_stopped):
        answer = run_script(execute, _SCRIPT, ["fetch", image.engine, image.id, *image.sources, *image.names])
        if not answer.succeeded:
            message = f"The old image {image.names[0]} is gone, and cannot be pulled: {_cause(answer)}"
            host.problems.append(str(UpstepError(message, fix="Put it back in the registry.")))
    at_hand = {name for image in wanted.images for name in image.names}
    host.downloads = [it for it in host.downloads if it.name not in at_hand]


def put_back(host: Host, wanted: PutBack, execute: Execute) -> None:
    journal = host.journal
    now = Remote(execute, host.options.state_dir).others()
    member_of = {*now.get("cluster", ()), *(journal.before or {}).get("cluster", ())}
    answer = run_script(
        execute,
        _SCRIPT,
        ["put_back", wanted.manager if wanted.packages else "", str(wanted.transaction)],
        tags="\n".join(f"{it.engine} {it.id} {name}" for it in wanted.images for name in it.names),
        clusters=" ".join(unit for title, unit in cluster_units().items() if title in member_of),
        units=" ".join(watched(journal)),
    )
    if not answer.succeeded:
        raise UpstepError(f"It cannot go back: {_cause(answer)}", fix="Remove the cause, and run again.")
    journal.down.pop("cluster", None)
    if resources := journal.down.get("resource"):
        host.warnings.append(f"The update stopped {', '.join(resources)}, which undo does not start.")
    host.sight.outdated = sorted(
        {*host.sight.outdated, *needing_a_boot(it["name"] for it in wanted.packages)}
    )


def check_is_back(wanted: PutBack, comparison: Comparison) -> None:
    differing = {name for _, kind, name, _ in comparison.differences if kind == "package"}
    running = {name: it.digest for name, it in comparison.samples[-1].containers.items() if it.is_up}
    left = [
        *(f"the package {package_name(it)}" for it in wanted.packages if it["name"] in differing),
        *(f"the image of {name}" for name, old in wanted.containers.items() if running.get(name, old) != old),
    ]
    if left:
        raise UpstepError(
            f"This did not go back: {', '.join(left)}.", fix="Put it back by hand, and run again."
        )
