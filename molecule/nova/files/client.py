"""A user of the lab's nova, through HAProxy. It never repeats a request.

fill HOST...             boots two servers on each host, and disables the last host
load                     lists, shows and reboots those servers until stopped, and logs every request
call METHOD PATH [JSON]  prints the answer to one request
"""

import fcntl
import itertools
import json
import os
import sys
import time
import urllib.request
from pathlib import Path

IMAGE = "11111111-1111-1111-1111-111111111111"
DRAINING = Path("/run/lab-draining")
LOG = Path("/var/log/lab-client.jsonl")
HOST = "OS-EXT-SRV-ATTR:host"
TASK = "OS-EXT-STS:task_state"


def send(method, url, body=None, token=""):
    headers = {
        "Content-Type": "application/json",
        "X-Auth-Token": token,
        "OpenStack-API-Version": "compute 2.74",
    }
    data = json.dumps(body).encode() if body else None
    return urllib.request.urlopen(urllib.request.Request(url, data, headers, method=method), timeout=120)


def log_in():
    domain = {"id": "default"}
    user = {"name": "admin", "domain": domain, "password": "lab"}
    auth = {
        "identity": {"methods": ["password"], "password": {"user": user}},
        "scope": {"project": {"name": "admin", "domain": domain}},
    }
    return send("POST", "http://infra:5000/v3/auth/tokens", {"auth": auth}).headers["X-Subject-Token"]


def call(method, path, body=None):
    return json.loads(send(method, f"http://infra:8774/v2.1{path}", body, TOKEN).read() or "{}")


def fill(*hosts):
    call("POST", "/flavors", {"flavor": {"id": "1", "name": "tiny", "ram": 64, "vcpus": 1, "disk": 1}})
    for number, host in enumerate(hosts * 2):
        server = {
            "name": f"vm-{number}",
            "host": host,
            "flavorRef": "1",
            "imageRef": IMAGE,
            "networks": "none",
        }
        call("POST", "/servers", {"server": server})
    deadline = time.monotonic() + 300
    while (states := {s["status"] for s in call("GET", "/servers/detail")["servers"]}) != {"ACTIVE"}:
        assert "ERROR" not in states and time.monotonic() < deadline, states
        time.sleep(2)
    (service,) = call("GET", f"/os-services?host={hosts[-1]}")["services"]
    call("PUT", f"/os-services/{service['id']}", {"status": "disabled", "disabled_reason": "bad fan"})
    DRAINING.mkdir()


def logged(kind, method, path, body=None):
    entry = {"kind": kind, "start": time.time(), "error": None}
    answer = {}
    try:
        answer = call(method, path, body)
    except Exception as error:
        entry["error"] = f"{method} {path}: {error!r}"
    if "servers" in answer:
        entry["servers"] = {server["name"]: server["status"] for server in answer["servers"]}
    with LOG.open("a") as log:
        print(json.dumps({**entry, "end": time.time()}), file=log)
    return answer


def load():
    ids = [server["id"] for server in call("GET", "/servers?name=^vm-")["servers"]]
    lock = os.open(DRAINING, os.O_RDONLY)
    for turn, server_id in enumerate(itertools.cycle(ids)):
        logged("list", "GET", "/servers/detail?name=^vm-")
        # Under this lock no drain can begin between the look at a server and its reboot.
        fcntl.flock(lock, fcntl.LOCK_EX)
        server = logged("show", "GET", f"/servers/{server_id}").get("server")
        if turn % 5 == 0 and server and not server[TASK] and not (DRAINING / server[HOST]).exists():
            logged("reboot", "POST", f"/servers/{server_id}/action", {"reboot": {"type": "SOFT"}})
        fcntl.flock(lock, fcntl.LOCK_UN)
        time.sleep(0.5)


def print_call(method, path, body="null"):
    print(json.dumps(call(method, path, json.loads(body))))


TOKEN = log_in()
{"fill": fill, "load": load, "call": print_call}[sys.argv[1]](*sys.argv[2:])
