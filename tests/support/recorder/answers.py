"""What a stand-in host answers: yes to every probe, or no."""


def facts(host, yes):
    found = {
        "hostname": host,
        "fqdn": f"{host}.localdomain",
        "distribution": "RedHat",
        "os_family": "RedHat",
        "distribution_release": "Ootpa",
        "distribution_major_version": "7" if yes else "8",
        "distribution_version": "7.9" if yes else "8.2",
        "python": {"version": {"major": 3}},
    }
    return {"ansible_facts": {f"ansible_{name}": value for name, value in found.items()}}


def result(yes):
    text = "text" if yes else ""
    return {
        "changed": yes,
        "failed": False,
        "rc": 0 if yes else 1,
        "stdout": text,
        "stderr": "",
        "stdout_lines": text.split(),
        "stat": {"exists": yes, "islnk": yes, "isdir": yes, "path": "/path"},
        "status": {"ActiveState": "active" if yes else "inactive", "SubState": "running" if yes else "dead"},
        "ansible_job_id": "1",
        "path": "/path",
        "matched": int(yes),
        "files": [{"path": "/path"}] if yes else [],
        "stderr_lines": [],
    }
