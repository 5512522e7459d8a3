import pytest
from ansible_collections.upstep.openstack.plugins.module_utils._base.errors import UpstepError
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova.api import ApiError
from ansible_collections.upstep.openstack.plugins.module_utils._drivers.nova.drain import Drain

TASK = "OS-EXT-STS:task_state"


class Nova:
    """One host's servers. A migration ends at the next look, as `outcome` says."""

    def __init__(self, *statuses, outcome="moves"):
        self.outcome, self.asked = outcome, []
        self.here = [
            {"id": str(number), "name": f"vm{number}", "status": status, TASK: None}
            for number, status in enumerate(statuses)
        ]

    def servers(self, host):
        if self.outcome == "moves":
            self.here = [server for server in self.here if server["id"] not in self.asked]
        task = "migrating" if self.outcome == "hangs" else None
        return [{**server, TASK: task if server["id"] in self.asked else None} for server in self.here]

    def live_migrate(self, server_id):
        if self.outcome == "no room":
            raise ApiError("No valid host was found.", status=400)
        self.asked.append(server_id)

    def migrations(self, host):
        return []

    def server(self, server_id):
        return {"id": server_id, "name": "vm", "status": "ACTIVE", TASK: None}


def drain(nova, timeout=60, **options):
    return Drain(nova, "c1", **options).run(timeout=timeout, interval=0)


def test_running_and_paused_servers_move_and_stopped_ones_may_stay():
    assert drain(Nova("ACTIVE", "SHUTOFF", "PAUSED"), leave_stopped=True) == ["0", "2"]


@pytest.mark.parametrize("status", ["SHUTOFF", "ERROR", "VERIFY_RESIZE"])
def test_a_server_that_cannot_move_stops_the_drain_before_any_does(status):
    nova = Nova("ACTIVE", status)
    with pytest.raises(UpstepError, match="cannot be live-migrated: vm1"):
        drain(nova)
    assert nova.asked == []


@pytest.mark.parametrize(
    ("outcome", "timeout", "cause"),
    [("no room", 60, "No valid host"), ("returns", 60, "failed for vm0"), ("hangs", 0.01, "not empty after")],
)
def test_a_host_that_does_not_empty_is_a_failure(outcome, timeout, cause):
    with pytest.raises(UpstepError, match=cause):
        drain(Nova("ACTIVE", outcome=outcome), timeout)
