"""Made-up run reports, in the form that a run writes."""

import random

START = 1_790_035_200.0
CONTROL_STAGES = {
    **{f"upgrade_tasks step {step}": seconds for step, seconds in enumerate([20, 45, 30, 240, 40, 60])},
    **{"converge": 400, "restart": 20, "post_upgrade_tasks step 1": 30, "health": 15},
}
COMPUTE_STAGES = {
    **{"nova leave": 70, "upgrade_tasks step 1": 8, "upgrade_tasks step 3": 120},
    **{"converge": 90, "restart": 8, "health": 12, "nova rejoin": 5},
}


def host(name, **fields):
    blank = {"role": "Compute", "state": "untouched", "batch": None, "steps": [], "message": ""}
    failure = {"failed_step": None, "task": None, "origin": None, "left_stopped": [], "downtime_seconds": 0.0}
    return {"name": name, **blank, **failure, **fields}


def report(hosts, **fields):
    ended = max((step["ended"] for entry in hosts for step in entry["steps"]), default=START)
    head = {"version": 1, "workflow": "upgrade", "id": "autumn", "digest": "0123456789abcdef"}
    state = {"outcome": "done", "check_mode": False, "message": "", "resume": "", "warnings": []}
    return {**head, **state, "started": START, "ended": ended, "hosts": hosts, **fields}


def fleet_report(task="Update packages"):
    """200 hosts: three controllers, then computes in batches of 20, until ``task`` has failed twice."""
    chance, hosts, now = random.Random(7), [], START
    computes = [f"compute-{number:03}" for number in range(197)]
    cuts = [computes[:1], *(computes[start : start + 20] for start in range(1, 161, 20))]
    for number, names in enumerate([[f"controller-{number}" for number in range(3)], *cuts], 1):
        role, stages = ("Controller", CONTROL_STAGES) if number == 1 else ("Compute", COMPUTE_STAGES)
        batch = [host(name, role=role, state="done", batch=number, steps=[]) for name in names]
        for stage, seconds in stages.items():
            ends = [now + seconds * chance.uniform(0.7, 1.1) for _ in batch]
            for entry, end in zip(batch, ends, strict=True):
                entry["steps"].append({"id": stage, "started": now, "ended": end})
            now = max(ends)
        for entry in batch:
            entry["downtime_seconds"] = round(entry["steps"][-3]["ended"] - entry["steps"][1]["started"], 1)
        hosts += batch
    for entry in (hosts[60], hosts[150]):
        entry.update(state="failed", steps=entry["steps"][:2], failed_step="upgrade_tasks step 3", task=task)
        entry.update(origin="services/nova-base.yaml:12", message="No space left on device: /var/cache")
        entry.update(left_stopped=["openstack-nova-compute"])
        entry["downtime_seconds"] = round(now - entry["steps"][1]["started"], 1)
    return report(
        hosts + [host(name) for name in computes[161:]],
        outcome="failed",
        message="2 host(s) failed, and upstep_max_failures is 1.",
        resume="ansible-playbook upstep.openstack.upgrade -i inventory.yml -e @vars.yml",
    )


def _changes(**kinds):
    lists = ("packages", "images", "files", "units", "containers", "ports", "kernel")
    return {**{kind: kinds.get(kind, []) for kind in lists}, "unlisted_files": 0}


def large_update():
    """500 computes in batches of 25. Twenty differ from the rest, and the last batch has a failure."""
    usual = [{"name": f"package-{number}.x86_64", "before": "1-1", "after": "2-1"} for number in range(40)]
    hosts = []
    for number in range(499):
        batch, now = number // 25, START + number // 25 * 330
        steps = []
        for stage, seconds in COMPUTE_STAGES.items():
            steps.append({"id": stage, "started": now, "ended": (now := now + seconds)})
        own = [{"name": f"tool-{number}.noarch", "before": None, "after": "1-1"}] * (number % 25 == 7)
        fields = {"changes": _changes(packages=usual + own), "needs_reboot": True}
        fields["reboot_reasons"] = ["kernel 4.18.0-305 is installed"]
        hosts.append(host(f"compute-{number:03}", state="done", batch=batch + 1, steps=steps, **fields))
    hosts[3]["skipped"] = [{"stage": "converge", "name": "Restart openvswitch", "reason": "done by hand"}]
    failed, output = (
        hosts[-1],
        "\n".join([*(f"Upgrading package-{it}" for it in range(90)), "Error: no space"]),
    )
    failed.update(failed_from=failed["steps"][2]["started"], failed_until=failed["steps"][2]["ended"])
    failed.update(state="failed", steps=failed["steps"][:2], failed_step="upgrade_tasks step 3", changes=None)
    failed.update(task="Update all packages", command="dnf -y update", exit_status=1, output=output)
    ways = {"resume": "upstep run update", "undo": "upstep undo --id=autumn"}
    return report(hosts, workflow="update", outcome="failed", owed=["compute-499"], **ways)
