import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova import (
    commands,
    finalize,
    host,
    preflight,
    running,
)

ZED = {
    "release": "26.2.2",
    "rpc_version": "6.1",
    "aliases": {"queens": "5.0", "yoga": "6.0", "zed": "6.1"},
    "api_database": False,
}


def record(name="c1", **fields):
    alive = {"up": True, "forced_down": False, "disabled_reason": None, "last_seen": "2026-01-01"}
    return {"host": name, "binary": "nova-compute", "version": 64, **alive, **fields}


def fleet(*records):
    return {"release": "26.2.2", "services": list(records), "rpc_versions": {"61": "6.0", "64": "6.1"}}


def compute(**code):
    facts = {"kinds": ["compute"], "names": ["c1"], "interrupted": False, "in_service_container": False}
    return {**facts, "code": {**ZED, **code}}


def said(verdict):
    return " ".join(verdict.refusals)


@pytest.mark.parametrize(
    ("result", "refusals", "warnings"),
    [
        ({"rc": 0, "stdout": "table"}, 0, 0),
        ({"rc": 1, "stdout": "table"}, 0, 1),
        ({"rc": 1, "stdout": "", "stderr": "Traceback"}, 1, 0),
        ({"rc": 2, "stdout": "table"}, 1, 0),
        ({"rc": 255, "stdout": "Error"}, 1, 0),
    ],
)
def test_the_exit_codes_of_nova_status(result, refusals, warnings):
    verdict = commands.upgrade_check(result)
    assert (len(verdict.refusals), len(verdict.warnings)) == (refusals, warnings)


@pytest.mark.parametrize(
    ("other", "target", "cause"),
    [
        (record("c2"), "antelope", ""),
        (record("c2", up=False), "antelope", "c2 is dead"),
        (record("gone", up=False), "antelope", "gone is orphaned"),
        (record("gone", up=False, forced_down=True), "antelope", ""),
        (record("c2", version=61), "antelope", ""),
        (record("c2", version=57), "antelope", "gap is too wide"),
        (record("c2"), "bobcat", "gap is too wide"),
    ],
)
def test_compute_records(other, target, cause):
    verdict = preflight.check_fleet(
        fleet=fleet(record(), other),
        hosts=[compute()],
        inventory=["c1", "c2.example"],
        target=target,
        accept_down=[],
        accept_gap=False,
    )
    assert cause in said(verdict) and bool(cause) == bool(verdict.refusals)


@pytest.mark.parametrize(
    ("pin", "code", "oldest", "cause"),
    [
        ("auto", {}, 64, ""),
        ("zed", {}, 64, ""),
        ("6.0", {}, 61, ""),
        ("", {}, 64, "pin is empty"),
        ("antelope", {}, 64, "cannot use the compute RPC pin"),
        ("4.13", {}, 64, "cannot use the compute RPC pin"),
        ("zed", {}, 61, "speaks only 6.0"),
        ("auto", {"api_database": True}, 64, "DBNotAllowed"),
    ],
)
def test_pins(pin, code, oldest, cause):
    verdict = preflight.check_host(
        host=compute(**code),
        fleet=fleet(record(version=oldest)),
        pins=[pin],
        upgrading=True,
        syncs=True,
        accept_empty_pin=False,
    )
    assert cause in said(verdict) and bool(cause) == bool(verdict.refusals)


@pytest.mark.parametrize(
    ("unit", "prefix"),
    [("openstack-nova-compute", []), ("tripleo_nova_compute", "podman exec -i -u root nova_compute".split())],
)
def test_both_styles_of_unit_are_found_and_a_merely_installed_one_is_not(unit, prefix):
    idle = "Id=openstack-nova-api.service\nActiveState=inactive\nUnitFileState=disabled"
    facts = host.describe(f"{idle}\n\nId={unit}.service\nActiveState=active\n")
    assert (facts["kinds"], facts["prefix"]) == (["compute"], prefix)


def shown(**states):
    """As services.sh prints them; the names have `__` for a colon."""
    return "\n\n".join(
        f"Id={name.replace('__', ':')}\nActiveState={state}\nUnitFileState=enabled"
        for name, state in states.items()
    )


@pytest.mark.parametrize(
    ("states", "units", "engine"),
    [
        (
            {"docker__nova_compute": "active", "docker__nova_libvirt": "active"},
            ["docker:nova_compute"],
            "docker",
        ),
        ({"docker__nova_compute": "inactive"}, ["docker:nova_compute"], "docker"),
        (
            {"docker__nova_compute": "active", "podman__nova_compute": "active"},
            ["docker:nova_compute"],
            "docker",
        ),
        (
            {"docker__nova_compute": "inactive", "podman__nova_compute": "active"},
            ["podman:nova_compute"],
            "podman",
        ),
        (
            {"tripleo_nova_compute.service": "inactive", "podman__nova_compute": "active"},
            ["tripleo_nova_compute.service"],
            "podman",
        ),
        (
            {"nova-compute.service": "active", "docker__nova_compute": "inactive"},
            ["nova-compute.service"],
            None,
        ),
    ],
)
def test_each_service_is_found_once_in_every_layout(states, units, engine):
    facts = host.describe(shown(**states))
    assert (list(facts["units"]), next(iter(facts["prefix"]), None)) == (units, engine)


def test_a_control_host_that_sees_one_cell_is_refused():
    verdict = preflight.check_fleet(
        fleet={**fleet(record()), "api_database": False, "control": "cell-0"},
        hosts=[compute()],
        inventory=["c1"],
        target="",
        accept_down=[],
        accept_gap=False,
    )
    assert "cell-0 has no [api_database] connection" in said(verdict)


PINNED = ["runs", "file /a", "line [upgrade_levels]", "line compute = auto"]


@pytest.mark.parametrize(
    ("lines", "wanted", "cause"),
    [
        (PINNED, ["auto"], ""),
        (PINNED, [], ""),
        (PINNED, ["5.10"], "the compute RPC pin 'auto' (/a), and '5.10' is wanted"),
        ([*PINNED, "file /b", "line [UPGRADE_LEVELS]", 'line compute: "5.10"'], ["5.10"], ""),
        ([*PINNED, "file /b", "line compute = elsewhere"], ["auto"], ""),
        (["runs", "file /a", "line [other]", "line compute = auto"], ["auto"], "no compute RPC pin"),
        (["runs", "file /a"], [], "no compute RPC pin"),
        (["runs", "file /a", "newer /a", *PINNED[2:]], ["auto"], "/a has changed since nova started"),
        (["runs"], ["auto"], "Cannot find the nova.conf"),
    ],
)
def test_the_pin_that_a_service_has_read(lines, wanted, cause):
    verdict = running.check_pinned(printed=["service nova", *lines], wanted=wanted, kinds=[], found=[])
    assert cause in said(verdict) and bool(cause) == bool(verdict.refusals)


@pytest.mark.parametrize(
    ("facts", "cause"),
    [
        ({"units": {"u": "api"}, "running_units": ["u"], "pending": {"u": "api"}}, ""),
        ({"units": {"u": "api"}, "running_units": ["u"], "begun": True}, ""),
        ({"units": {"u": "api"}}, "No host has a running service"),
        ({}, "No host has a running service"),
        ({"pins": ["/a"]}, "h has a static pin in /a, but no service"),
        ({"silent_engines": ["docker"]}, "docker does not answer"),
    ],
)
def test_finding_nothing_to_restart_is_no_success(facts, cause):
    empty = {
        key: [] for key in ("units", "running_units", "pending", "pins", "kinds", "silent_engines", "begun")
    }
    verdict = finalize.check_restarts({"h": {**empty, **facts}})
    assert cause in said(verdict) and bool(cause) == bool(verdict.refusals)
