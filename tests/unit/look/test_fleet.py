"""Changes, reboots and history, as they are told of many hosts."""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._model import change_words
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look import changes
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.fleet import Past, missed
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.history import (
    Entry,
    History,
    read_history,
)
from ansible_collections.upstep.openstack.plugins.module_utils._rollout.look.reading import read_snapshot


def entry(name, packages=("nova",), role="Compute", **rest):
    found = {kind: [] for kind in changes.KINDS}
    found["packages"] = [{"name": package, "before": "1", "after": "2"} for package in packages]
    found["files"] = [{"name": f"/etc/pki/{name}.crt", "before": "old", "after": "new"}] * (role == "Compute")
    return {"name": name, "role": role, "state": "done", "changes": found, **rest}


def test_equal_changes_are_told_once_and_the_odd_host_stands_out():
    reboot = {"needs_reboot": True, "reboot_reasons": ["kernel 2 is installed"]}
    hosts = [entry("c-0", ["vim"]), entry("c-1"), entry("c-2", **reboot), entry("db", ["galera"], "Database")]
    assert list(change_words.change_lines([*hosts, {"name": "c-3", "role": "Compute", "changes": None}])) == [
        "Changed on c-1, c-2: 1 package (nova 1 to 2), 1 file (/etc/pki/c-1.crt).",
        "Changed on db: 1 package (galera 1 to 2).",
        "Unlike the rest of Compute, c-0: also 1 package (vim 1 to 2); not 1 package (nova 1 to 2).",
        "Needs a reboot: c-2 (kernel 2 is installed).",
    ]


@pytest.mark.parametrize(
    ("running", "installed", "reasons"),
    [
        ("3.10.0-1160.el7.x86_64", ["3.10.0-1160.2.1.el7.x86_64", "3.10.0-957.el7.x86_64"], 1),
        ("3.10.0-1160.el7.x86_64", ["3.10.0-957.el7.x86_64", "0-rescue-99ab"], 0),
        ("4.18.0-193.rt13.51.el8.x86_64", ["4.18.0-305.el8.x86_64"], 0),
        ("6.1.0-9-amd64", ["6.1.0-13-amd64"], 1),
    ],
)
def test_a_newer_kernel_of_the_same_flavour_wants_a_reboot(running, installed, reasons):
    lines = [f"installed\t/boot/vmlinuz-{release}" for release in (running, *installed)]
    assert (
        len(changes.reboot_reasons(read_snapshot(["boot\t1", f"kernel\t{running}", *lines]), [])) == reasons
    )


def test_who_has_missed_what():
    pasts = {
        "whole": Past(("dec", "jan", "feb"), 3),
        "skipped": Past(("dec", "feb"), 3),
        "joined": Past(("feb",), 3),
        "late": Past(("dec", "jan"), 4),
        "old": Past(("dec",), 1),
        "never": Past(),
    }
    assert missed(pasts) == {"late": ["feb"], "old": ["jan", "feb"], "never": ["dec", "jan", "feb"]}


def test_a_damaged_line_of_history_costs_only_itself():
    one = Entry("update", "jan", [], "Compute", "me", 1, 2, "done")
    assert read_history([one.line(None)[:30], one.line({}), "[]"], path="p") == History([one], 2, None)
    with pytest.raises(UpstepError, match="version 2"):
        read_history(['{"version": 2}'], path="p")
