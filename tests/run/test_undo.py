"""Undo in process, with stand-ins for dnf and podman. tests/site and tests/cluster have the real ones."""

import os
import sys
import time

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._rollout import status
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.host.remote import Remote
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look import camera
from support import toy_host
from support.fleet import traced
from support.small_folder import write_folder

UPDATE, UNDO = "upstep.openstack.update", "upstep.openstack.undo"
OLD = {"widget": "1", "glibc": "1"}
CONVERGE = ["hiera", "host-prep", "deploy-0", "deploy-1", "deploy-2", "post-update"]


class Site:
    """The update reaches n1 alone. Its tasks install, converge and prune."""

    def __init__(self, fleet, monkeypatch):
        self.fleet, self.toy, self.new = fleet, toy_host.Toy(fleet.folder / "toy.json"), {"widget": "2"}
        self.motd, self.data = fleet.folder / "motd", fleet.folder / "data"
        for name in toy_host.PROGRAMS:
            path = fleet.folder / name
            path.write_text(f'#!/bin/sh\nexec {sys.executable} -S {toy_host.__file__} {name} "$@"\n')
            path.chmod(0o755)
        monkeypatch.setenv("PATH", str(fleet.folder), prepend=os.pathsep)
        monkeypatch.setenv("TOY_STATE", str(self.toy.path))
        monkeypatch.setattr(
            camera, "drivers_script", lambda key: f"cat {self.data}" * (key == "data_versions")
        )
        images = {"a": ["lab/nova:1"], "b": ["lab/nova:2"]}
        self.toy.change(packages=OLD, history=[OLD], images=images, registry=["a", "b"])
        self.toy.converge("lab/nova:1")
        self.motd.write_text("1")
        # With no end of line, as MariaDB writes its version.
        self.data.write_text("the schema of nova\t1")
        fleet.inventory(Compute={host: {"tripleo_role_name": "Compute"} for host in ("n1", "n2")})
        fleet.variables = {"upstep_id": "two", "upstep_config_dir": self.folder(2), "upstep_health_settle": 0}

    def folder(self, month):
        files = {"Compute/docker_config.yaml": {"step_4": {"nova": {"image": f"lab/nova:{month}"}}}}
        return str(write_folder(self.fleet.folder / f"month-{month}", files, roles=["Compute"]))

    def _converging(self, month):
        def work(event):
            if event.endswith(":update"):
                self.toy.install(**self.new)
            elif event.endswith(":deploy-2") and month:
                self.toy.converge(f"lab/nova:{month}")
                self.motd.write_text(str(month))
            elif event.endswith(":post-update") and month == 2:
                self.toy.change(images={"b": ["lab/nova:2"]})

        self.fleet.on_trace = work

    def update(self, **variables):
        self._converging(2)
        return self.fleet.run("--limit", "n1", playbook=UPDATE, **variables)

    def undo(self, *options, to=1, **variables):
        self._converging(to)
        variables = {"upstep_previous_config_dir": self.folder(1), **variables}
        return self.fleet.run(*options, playbook=UNDO, **variables)

    def everything(self):
        files = self.fleet.state("n1").glob("[jhs]*")
        return self.toy.read(), {path.name: path.read_bytes() for path in files}

    def status(self):
        def of(host):
            remote = Remote(lambda *given: self.fleet.shell(host, *given), str(self.fleet.state(host)))
            return status.host_statuses(host, remote, run_id="")

        found = {host: of(host) for host in ("n1", "n2")}
        return status.settled_report("", found, {}), status.fleet_of(found, {"Compute": [*found]})[0]


@pytest.fixture
def site(in_process, monkeypatch):
    return Site(in_process, monkeypatch)


def test_a_finished_update_goes_back_and_can_run_again(site):
    assert site.update().says("To be able to undo this update, keep")
    tried = site.undo(upstep_prefetch="only")
    assert tried.says("Will put back these packages: widget 2 to 1.", "these images: nova to nova:1.")
    assert (tried.trace, site.toy.read()["packages"]["widget"]) == ([], "2")

    undone = site.undo()

    assert undone.trace == [f"n1:{name}" for name in CONVERGE]
    assert undone.states == {"n1": "done", "n2": "untouched"} and undone.says("Undone on n1: nothing differs")
    assert (site.toy.read()["packages"], site.toy.read()["running"]) == (OLD, {"nova": ["lab/nova:1", "a"]})
    report, row = site.status()
    assert (report["workflow"], report["outcome"], row["behind"]) == ("undo", "done", ["update 'two'"])
    assert '"workflow": "undo", "id": "two"' in (site.fleet.state("n1") / "history.jsonl").read_text()
    assert site.undo().states["n1"] == "already-done"
    assert site.update().states == {"n1": "done"} and site.status()[1]["behind"] == []


def test_a_half_done_update_offers_undo_and_a_half_done_undo_resumes(site):
    failed = site.update(succeeds=False, fail_at=["n1:deploy-1"])
    assert failed.says("To undo: ansible-playbook upstep.openstack.undo -e upstep_id=two", "To resume")
    assert site.undo(succeeds=False, fail_at=["n1:deploy-1"]).report["undo"] == ""
    assert site.update(succeeds=False).says("It is half-way through the undo of 'two'")
    assert site.status()[0]["outcome"] == "failed"

    assert site.undo().trace == ["n1:deploy-1", "n1:deploy-2", "n1:post-update"]
    assert site.toy.read()["packages"] == OLD


def test_without_packages_it_says_what_is_left_and_they_can_follow(site):
    site.update()
    partly = site.undo(upstep_undo_packages=False)
    assert partly.says("Partly undone on n1", "widget.noarch 1 to 2") and not partly.says("Undone on")
    assert site.undo().says("Undone on n1") and site.toy.read()["packages"] == OLD


def test_a_converge_that_leaves_the_new_image_is_no_success(site):
    site.update()
    assert site.undo(to=0, succeeds=False).says("This did not go back: the image of nova")


def test_a_host_that_a_driver_holds_has_still_finished_the_update(site):
    site.update()
    site.fleet.write("roles/guard/tasks/ready.yml", [traced("ready")])
    assert site.undo(succeeds=False, upstep_drivers="guard", fail_at=["n1:ready"]).says("n1 is held")
    assert site.update().states == {"n1": "already-done"}


def test_after_a_kill_the_journals_time_tells_which_packages_were_the_updates(site):
    site.update(succeeds=False, fail_at=["n1:deploy-1"])
    site.fleet.edit_journal("n1", "update", state="running", failure=None)
    (site.fleet.state("n1") / "snapshot-update.last").unlink()
    site.toy.change(installed_at=int(time.time()) + 60)
    assert site.undo(succeeds=False).says("changed again after the update: widget")
    site.toy.change(installed_at=0)
    assert site.undo().says("Undone on n1")


def upgrade(site):
    site.fleet.on_trace = lambda event: None
    site.fleet.run("--limit", "n1", upstep_id="major")


def older_folder(site):
    """It has the right image, and the journal knows it as that of an earlier update."""
    site.fleet.run("--limit", "n2", playbook=UPDATE, upstep_config_dir=site.folder(1), upstep_id="zero")
    finished = site.fleet.journal("n2", "update")["finished"] | {"one": "other", "two": "new"}
    site.fleet.edit_journal("n1", "update", finished=finished)


def unrelated_folder(site):
    return {"upstep_previous_config_dir": str(write_folder(site.fleet.folder / "other", roles=["Compute"]))}


def templates_alone(site):
    site.fleet.template(update_tasks=[traced("update", 1)])
    return {"upstep_config_dir": "", "upstep_previous_config_dir": ""}


REFUSALS = {
    "Nothing shows that it was on the previous folder": unrelated_folder,
    "only the previous one can undo it": templates_alone,
    "major upgrade 'major', which cannot be undone": lambda site: upgrade(site) or {"upstep_id": "major"},
    "It has run the major upgrade 'major'": upgrade,
    "Changed: the schema of nova": lambda site: site.data.write_text("the schema of nova\t2\n") and {},
    "changed again after the update: widget": lambda site: site.toy.install(widget="3"),
    "dnf cannot go back: Cannot find rpm nevra widget": lambda site: site.toy.change(repository_is_empty=1),
    "its history does not cover widget": lambda site: site.toy.change(history=[OLD, OLD]),
    "rpm gives no list of packages": lambda site: site.toy.change(rpm_is_broken=1),
    "The old image lab/nova:1 is gone": lambda site: site.toy.change(registry=[], images={"b": []}),
    "It ran lab/nova:1 before": lambda site: {"upstep_previous_config_dir": site.folder(2)},
    "that of 'zero', and the host has had 'one'": older_folder,
    "Name it with upstep_previous_config_dir": lambda site: {"upstep_previous_config_dir": ""},
    "The update to undo is not named": lambda site: {"upstep_id": ""},
    "No host of this run has begun the update 'tow'": lambda site: {"upstep_id": "tow"},
    "It has begun 'three' since 'two'": lambda site: site.update(upstep_id="three") and {},
    "no snapshot from before": lambda site: (site.fleet.state("n1") / "snapshot-update.first").unlink(),
    "The inventory has the update's": lambda site: {"role_data_docker_config": {"image": "lab/nova:2"}},
}


@pytest.mark.parametrize("words", REFUSALS)
def test_a_refusal_leaves_the_host_unchanged(site, words):
    site.update()
    site.toy.change(images={"a": ["lab/nova:1"], "b": ["lab/nova:2"]})
    site.fleet.on_trace = lambda event: None
    variables = REFUSALS[words](site) or {}
    before = site.everything()

    refused = site.undo(succeeds=False, **variables)

    assert refused.says(words) and refused.report["outcome"] == "refused"
    assert (refused.trace, site.everything()) == ([], before)


def test_tags_that_would_leave_out_the_undo_are_refused(site):
    site.update()
    before = site.everything()
    assert site.undo("--tags", "nova", succeeds=False).says("--tags would leave out the undo")
    assert site.everything() == before


def test_a_host_with_no_history_or_given_the_updates_own_folder_is_refused(site):
    site.toy.change(history=[])
    site.update(upstep_config_dir=site.folder(1))
    before = site.everything()
    assert site.undo(succeeds=False).says("no history of dnf or yum", "the one that this update ran from")
    assert site.everything() == before


@pytest.mark.parametrize("package", ["glibc", "dbus_libs", "selinux_policy_targeted"])
def test_an_unsupported_downgrade_is_refused_and_the_rest_can_go_back(site, package):
    old = {**OLD, package.replace("_", "-"): "1"}
    site.toy.change(packages=old, history=[old])
    site.new[package] = "2"
    site.update()
    before = site.everything()
    assert site.undo(succeeds=False).says("does not support a downgrade", "upstep_undo_packages=false")
    assert site.everything() == before
    assert site.undo(upstep_undo_packages=False).says("Partly undone")


def test_an_update_from_templates_alone_has_only_packages_to_put_back(site):
    del site.fleet.variables["upstep_config_dir"]
    site.fleet.template(update_tasks=[traced("update", 1)], post_update_tasks=[traced("after", 1)])
    site.update()
    assert site.undo(succeeds=False, upstep_previous_config_dir="", upstep_undo_packages=False).says(
        "nothing"
    )
    undone = site.undo(upstep_previous_config_dir="")
    assert (undone.trace, site.toy.read()["packages"]) == ([], OLD)
