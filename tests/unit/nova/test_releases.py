"""The decision on each pin, for every step that TripleO supported.

NOVAS was read from nova's repository at each branch's last tag, such as `queens-eol`:

- the service version is SERVICE_VERSION, and the RPC version its entry in SERVICE_VERSION_HISTORY
  (nova/objects/service.py);
- the last alias is the last key of ComputeAPI.VERSION_ALIASES (nova/compute/rpcapi.py).

The expected decisions follow from three more places there:

- The versions that ComputeAPI's methods ask to send are 4.x up to Pike, 5.x from Rocky to Victoria, and two
  majors in Queens and Wallaby, which alone have `_ver`. oslo.messaging sends only the cap's major.
- `_determine_version_cap` calls get_minimum_version_all_cells, if [api_database] connection is set, from the
  tag 18.2.0 on and not at 18.1.0 or queens-eol. nova/cmd/compute.py blocks that with DBNotAllowed.
- Service.create in nova/service.py raises TooOldComputeService from Wallaby on, and only logs it in Victoria.
"""

import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova import fleet, preflight
from ansible_collections.upstep.openstack.plugins.module_utils._model import nova_releases as releases

NOVAS = {
    "newton": ("14.1.0", 15, "4.13", "mitaka"),
    "ocata": ("15.1.5", 16, "4.13", "newton"),
    "pike": ("16.1.8", 22, "4.17", "ocata"),
    "queens": ("17.0.13", 30, "5.0", "queens"),
    "rocky": ("18.3.0", 35, "5.0", "queens"),
    "stein": ("19.3.2", 37, "5.1", "stein"),
    "train": ("20.6.1", 40, "5.3", "train"),
    "ussuri": ("21.2.4", 51, "5.11", "ussuri"),
    "victoria": ("22.4.0", 53, "5.12", "victoria"),
    "wallaby": ("23.2.2", 56, "6.0", "wallaby"),
}
SPOKEN = {"mitaka": "4.11", **{name: rpc for name, (_, _, rpc, _) in NOVAS.items()}}
# Old, new, whether auto is safe on a stock compute, the static pin, one too old, and whether it can be live.
STEPS = [
    ("newton", "ocata", True, "4.13", "3.35", True),
    ("ocata", "pike", True, "4.13", "3.35", True),
    ("pike", "queens", True, "4.17", "3.35", True),
    ("queens", "rocky", False, "5.0", "4.17", True),
    ("rocky", "stein", False, "5.0", "4.17", True),
    ("stein", "train", False, "5.1", "4.17", True),
    ("train", "ussuri", False, "5.3", "4.17", True),
    ("ussuri", "victoria", False, "5.11", "4.17", True),
    ("victoria", "wallaby", False, "5.12", "4.17", True),
    ("newton", "queens", True, "4.13", "3.35", False),
    ("queens", "train", False, "5.0", "4.17", False),
    ("train", "wallaby", False, "5.3", "4.17", False),
]
steps = pytest.mark.parametrize(("old", "new", "auto_is_safe", "static", "too_old", "live"), STEPS)


def code(name, **changes):
    version, _, rpc, last_alias = NOVAS[name]
    known = list(SPOKEN)[: list(SPOKEN).index(last_alias) + 1]
    aliases = {alias: SPOKEN[alias] for alias in known}
    return {"release": version, "rpc_version": rpc, "aliases": aliases, "api_database": True, **changes}


def cloud(computes, control=None):
    _, version, rpc, _ = NOVAS[computes]
    record = {"host": "c1", "binary": "nova-compute", "version": version, "forced_down": False}
    return {
        "release": NOVAS[control or computes][0],
        "services": [record],
        "rpc_versions": {str(version): rpc},
    }


def host(nova, kind="compute"):
    return {
        "kinds": [kind],
        "names": ["c1"],
        "interrupted": False,
        "in_service_container": False,
        "code": nova,
    }


def before(pin, old, target="", *, control=None, kind="compute", **changes):
    return preflight.check_host(
        host=host(code(old, **changes), kind),
        fleet=cloud(old, control),
        pins=[pin],
        upgrading=True,
        syncs=False,
        accept_empty_pin=False,
        target=target,
    )


def after(pin, old, new, **changes):
    return preflight.check_installed(
        host=host(code(new, pin=pin, **changes)),
        fleet=cloud(old, new),
        target="",
        syncs=False,
        started=True,
        accept_gap=True,
        accept_empty_pin=False,
    )


@pytest.mark.parametrize("name", NOVAS)
def test_upsteps_table_is_novas(name):
    release = releases.named(name)
    assert (release.rpc_version, releases.aliases(release)) == (SPOKEN[name], code(name)["aliases"])


@steps
def test_each_step(old, new, auto_is_safe, static, too_old, live):
    # The new release is known from the target, from the control hosts, or once it is installed.
    for decide in (
        lambda pin: before(pin, old, new),
        lambda pin: before(pin, old, control=new),
        lambda pin: after(pin, old, new),
    ):
        assert decide(static).refusals == decide(old).refusals == []
        assert bool(decide("auto").refusals) != auto_is_safe
        assert "cannot use the compute RPC pin" in decide(too_old).refusals[0]
        assert bool(decide(SPOKEN[new]).refusals) == (SPOKEN[new] != static)
        for refusal in (*decide("auto").refusals, *decide(too_old).refusals):
            assert f'Use the static pin "{static}"' in refusal
    assert before("auto", old, new, kind="conductor").refusals == []
    assert before("auto", old, new, api_database=False).refusals == []
    gap = fleet.check_gap(cloud(old), new, accept=False).refusals
    assert (not gap) == live
    assert ("disable_compute_service_check_for_ffu" in "".join(gap)) == (new == "wallaby" and not live)


@pytest.mark.parametrize(("version", "safe"), [("18.1.0", True), ("18.2.0", False), ("18.10.1.dev4", False)])
def test_auto_became_unsafe_within_rocky(version, safe):
    assert (not after("auto", "queens", "rocky", release=version).refusals) == safe
    assert (not before("auto", "queens", version).refusals) == safe


@pytest.mark.parametrize("pin", ["auto", "pike"])
def test_without_a_target_what_the_next_release_would_refuse_is_a_warning(pin):
    verdict = before(pin, "queens")
    assert verdict.refusals == [] and "If this upgrade is to rocky" in verdict.warnings[0]


def test_no_pin_is_offered_where_none_works():
    assert "No pin works" in before("pike", "pike", "rocky").refusals[0]
