"""Every stand-in on a rehearsal's host: commands, modules and roles. It also runs on Python 2.7.

Under its own name it prepares the host, or answers for a module. Under any other, it is that command.
"""

import fcntl
import fnmatch
import json
import os
import re
import socket
import subprocess
import sys
import time

HOME, BIN = "/upstep", "/usr/local/sbin"
SELF, UNITS = HOME + "/stand_in.py", "/usr/lib/systemd/system"
SET_ASIDE = "/usr/libexec/upstep"
SEARCHED = ("/usr/bin", "/usr/sbin", "/bin", "/sbin", SET_ASIDE)
# The image may have these. The real ones need a network or a machine.
ALWAYS = """systemctl rpm yum dnf podman docker reboot shutdown curl wget ssh mount umount modprobe
    sysctl""".split()
SERVICE = """[Service]
ExecStart=/bin/sleep infinity
ExecStartPost={0} unit up %p
ExecStopPost={0} unit down %p
ExecReload=/bin/true
""".format(SELF)
KINDS = {
    "service": SERVICE,
    "socket": "[Socket]\nListenStream=/run/%n\nService=upstep-idle.service\n",
    "timer": "[Timer]\nOnActiveSec=1y\nUnit=upstep-idle.service\n",
    "target": "",
}
RUNNING = ("container", "cluster", "resource")
UNIT_VERBS = """show status is-active is-enabled start stop restart try-restart reload reload-or-restart
    enable disable mask kill""".split()


def read(name):
    with open(os.path.join(HOME, name)) as stream:
        return json.load(stream)


def write(path, text):
    if not os.path.isdir(os.path.dirname(path)):
        os.makedirs(os.path.dirname(path))
    with open(path, "wb") as stream:
        stream.write(text.encode("utf-8"))


def record(**event):
    with open(HOME + "/calls.jsonl", "a") as stream:
        stream.write(json.dumps(dict(event, at=time.time())) + "\n")


def real(name):
    paths = (folder + "/" + name for folder in SEARCHED)
    return next((path for path in paths if os.path.exists(path) and os.path.realpath(path) != SELF), None)


def quietly(*argv):
    with open(os.devnull, "w") as nowhere:
        return subprocess.call(argv, stdout=nowhere, stderr=nowhere)


def listed(value):
    if isinstance(value, list):
        return [name for item in value for name in listed(item)]
    return re.findall(r"[^\s,]+", "" if value is None else str(value))


class State:
    """Whatever a task asks about is there and running, until a task changes that."""

    def __init__(self):
        self.lock = open(HOME + "/lock", "w")  # noqa: SIM115  It is held to the process's end.
        fcntl.flock(self.lock, fcntl.LOCK_EX)
        self.kinds = read("state.json")

    def get(self, kind, name, default="up"):
        return self.kinds[kind].get(name, default)

    def set(self, kind, name, value):
        """Gives whether that is a change."""
        before = self.get(kind, name, "up" if kind in RUNNING else None)
        self.kinds[kind][name] = value
        write(HOME + "/state.json", json.dumps(self.kinds))
        if kind in RUNNING and (before == "up") != (value == "up"):
            record(kind=kind, target=name, state="up" if value == "up" else "down")
        if kind in RUNNING and value == "gone":
            record(kind=kind, target=name, state="retired")
        return before != value

    def version(self, package):
        """0 for one that is removed."""
        return self.get("package", package, self.get("package", "*", 1))

    def change_packages(self, names, verb):
        changed = False
        for name in names or ["*"]:
            old = self.version(name)
            new = 0 if verb == "remove" else 2 if verb == "update" else old or 2
            changed |= old != new
            self.set("package", name, new)
        return changed


def add_units(names):
    """Each runs, and is enabled, as on a node that has that service."""
    names = (it if re.search(r"\.(service|socket|timer|target)$", it) else it + ".service" for it in names)
    homes = (UNITS, "/lib/systemd/system", "/etc/systemd/system", HOME + "/units")
    new = {it for it in names if re.match(r"[\w:.-]+$", it)}
    new -= {it for it in new for at in homes if os.path.lexists(os.path.join(at, it))}
    for name in new:
        write(
            os.path.join(UNITS, name),
            KINDS[name.rpartition(".")[2]] + "[Install]\nWantedBy=multi-user.target\n",
        )
        write(os.path.join(HOME, "units", name), "")
    if new:
        quietly(real("systemctl"), "enable", "--now", *new)


def hiera(state, words, options):
    """Its last word may be a default. One with "=" sets a variable of its scope."""
    words = [it for it in words if "=" not in it and not it.endswith(".yaml")]
    key = words[0] if words else ""
    if re.search(r"node_?(name|id)s?$|fqdn|hostname", key):
        name = socket.gethostname()
        return json.dumps([name]) if key.endswith("s") else name
    return words[-1] if words and words[-1] != key else "nil"


def rpm(state, words, options):
    if not any(re.match(r"-\w*q|--query$", it) for it in options):
        return ""
    formatted = any(re.match("--q(uery)?f", it) for it in options)
    names = [it for it in words if "%" not in it] or sorted(set(state.kinds["package"]) - {"*"})
    if "-qa" in options:
        names = [it for it in names if state.version(it)]
    for name in names:
        if not state.version(name):
            return 1, "package " + name + " is not installed"
    versions = ((it, str(state.version(it)) + ".0") for it in names)
    return "\n".join(
        version if formatted else name + "-" + version + "-1.noarch" for name, version in versions
    )


def yum(state, words, options):
    verbs = {"upgrade": "update", "distro-sync": "update", "erase": "remove"}
    verb = verbs.get(words[0], words[0]) if words else ""
    if verb in ("install", "update", "remove"):
        state.change_packages(words[1:], verb)
    return (100, "") if verb == "check-update" and state.version("*") == 1 else ""


def podman(state, words, options):
    words = words[1:] if words[:1] in (["container"], ["image"]) else words
    verb, names = (words or [""])[0], [it for it in words[1:] if not it.isdigit() and "{{" not in it]
    if verb in ("stop", "kill", "start", "restart", "rm"):
        for name in names:
            for value in {"start": ["up"], "restart": ["down", "up"], "rm": ["gone"]}.get(verb, ["down"]):
                state.set("container", name, value)
    elif verb in ("pull", "tag") and names:
        state.set("image", names[-1], "new" if verb == "pull" else state.get("image", names[0], "old"))
    elif verb == "images":
        images = sorted(state.kinds["image"].items())
        return "\n".join(
            " ".join([name.rpartition(":")[0], name.rpartition(":")[2], its]) for name, its in images
        )
    elif verb == "inspect" and names and ":" in names[-1] and any("Id" in it for it in words + options):
        return state.get("image", names[-1], "old")
    elif verb == "ps":
        wanted = ("up", "down") if any(re.match(r"-\w*a|--all", it) for it in options) else ("up",)
        asked = re.findall(r"name=\W*([\w-]+)", " ".join(words + options))
        known = asked or sorted(state.kinds["container"])
        return "\n".join(name for name in known if state.get("container", name) in wanted)
    elif verb in ("inspect", "exists", "exec") and names and state.get("container", names[0]) == "gone":
        return 1, ""
    elif verb == "inspect" and names:
        is_up = state.get("container", names[0]) == "up"
        if any(re.match("-f|--format", it) for it in options):
            return str(is_up).lower() if "Running" in " ".join(words + options) else "stand-in"
        status = {"Running": is_up, "Status": "running" if is_up else "exited", "ExitCode": 0}
        return json.dumps([{"Id": "stand-in", "Image": "stand-in", "Name": names[0], "State": status}])
    return ""


def pcs(state, words, options):
    orders = {"stop": "down", "disable": "down", "start": "up", "enable": "up"}
    if words[:1] == ["cluster"] and words[1:2] and words[1] in ("stop", "start"):
        state.set("cluster", "Pacemaker", orders[words[1]])
    elif words[:1] == ["resource"] and words[2:] and words[1] in orders:
        state.set("resource", words[2], orders[words[1]])
    return ""


COMMANDS = {
    "hiera": hiera,
    "rpm": rpm,
    "yum": yum,
    "dnf": yum,
    "podman": podman,
    "docker": podman,
    "pcs": pcs,
}


def command(name, arguments):
    words = [it for it in arguments if not it.startswith("-")]
    # Upstep's own looks at the host lack this mark of a task.
    is_task, line = "UPSTEP_RUN" in os.environ, " ".join([name] + arguments)  # noqa: RUF005
    for answer in read("host.json")["answers"] if is_task else ():
        if fnmatch.fnmatchcase(line, re.sub(r"^\S*/", "", answer["match"].strip())):
            record(call=name + ", answered from the file")
            sys.stderr.write(answer.get("stderr") or "")
            return answer.get("status") or 0, (answer.get("stdout") or "").rstrip("\n")
    if name == "systemctl" and is_task and words and words[0] in UNIT_VERBS:
        add_units(it for at, it in enumerate(arguments) if it in words[1:] and arguments[at - 1] != "-p")
    if (name == "systemctl" and words[:1] != ["reboot"]) or (real(name) and name not in ALWAYS):
        os.execv(real(name), [name] + arguments)  # noqa: RUF005
    if not is_task:
        return 0, ""
    record(call=name, line=line, guess=True)
    options = [it for it in arguments if it.startswith("-")]
    nothing = "[]" if re.search(r" (-f|--format|-o|--output)[ =](json|yaml)\b", line) else ""
    reply = COMMANDS[name](State(), words, options) if name in COMMANDS else nothing
    return reply if isinstance(reply, tuple) else (0, reply)


def module(name, arguments):
    record(call=name, arguments=arguments, guess=True)
    state, wanted = State(), str(arguments.get("state"))
    result = {"changed": True, "rc": 0, "msg": "", "stdout": "", "stdout_lines": [], "stderr": ""}
    names = listed(arguments.get("name") or arguments.get("pkg"))
    if name in ("yum", "dnf", "dnf5", "package", "apt"):
        verb = {"absent": "remove", "removed": "remove", "latest": "update"}.get(wanted, "install")
        result.update(changed=bool(names) and state.change_packages(names, verb), results=[])
    elif name == "package_facts":
        known = (it for it in state.kinds["package"] if state.version(it))
        packages = {it: [{"name": it, "version": str(state.version(it)) + ".0"}] for it in known}
        result.update(changed=False, ansible_facts={"packages": packages})
    elif name == "pacemaker_cluster" and wanted in ("online", "offline"):
        value = "up" if wanted == "online" else "down"
        if str(arguments.get("check_and_fail")).lower() in ("true", "yes"):
            result.update(changed=False, failed=state.get("cluster", "Pacemaker") != value)
        else:
            result.update(changed=state.set("cluster", "Pacemaker", value), out=wanted)
    elif name == "pacemaker_resource" and wanted in ("disable", "enable", "delete"):
        value = {"disable": "down", "enable": "up", "delete": "gone"}[wanted]
        result["changed"] = state.set("resource", str(arguments.get("resource")), value)
    elif name in ("docker", "docker_container", "podman_container"):
        value = {"stopped": "down", "absent": "gone"}.get(wanted, "up")
        result["changed"] = any([state.set("container", it, value) for it in names])  # noqa: C419
    elif name.endswith("_image"):
        state.set("image", str(arguments.get("name")), "new")
    elif name.startswith("role "):
        for key, value in (("stop", "down"), ("rm", "gone")):
            for container in listed(arguments.get(key)):
                state.set("container", container, value)
    return result


def prepare():
    host = read("host.json")
    with open(SELF, "rb") as stream:
        write(SELF, "#!" + sys.executable + " -S\n" + stream.read().decode("utf-8"))
    os.chmod(SELF, 0o755)
    containers = dict.fromkeys(host["containers"], "up")
    write(
        HOME + "/state.json",
        json.dumps(
            {
                "package": {},
                "image": dict.fromkeys(host["images"], "old"),
                "container": containers,
                "cluster": {},
                "resource": {},
            }
        ),
    )
    for path in filter(os.path.lexists, ("/etc/os-release", "/etc/debian_version", "/etc/redhat-release")):
        os.remove(path)
    version = str(host["system"]) + ".4"
    write("/etc/os-release", 'NAME="Red Hat Enterprise Linux"\nID="rhel"\nVERSION_ID="' + version + '"\n')
    write("/etc/redhat-release", "Red Hat Enterprise Linux release " + version + " (stand-in)\n")
    if real("bash"):  # As on RHEL.
        quietly("ln", "-sf", "bash", "/bin/sh")
    answered = [it["match"].split()[0] for it in host["answers"]]
    unknown = [it for it in host["commands"] if not (os.path.exists(it) or real(it))]
    quietly("mkdir", "-p", BIN, SET_ASIDE, *host["folders"])
    # A task may call these by their full paths.
    for path in filter(None, [real(it) for it in ALWAYS]):
        if not os.path.islink(path):
            quietly("mv", path, SET_ASIDE)
        quietly("ln", "-sf", SELF, path)
    for name in set(ALWAYS + answered + unknown):
        path = os.path.join(BIN, name)
        quietly("mkdir", "-p", os.path.dirname(path)) if "/" in name else None
        if not os.path.lexists(path) and os.path.isdir(os.path.dirname(path)):
            os.symlink(SELF, path)
    for name in host["accounts"]:
        quietly("useradd", "--system", "--user-group", name)
    for path, text in host["files"].items():
        if not os.path.isdir(path) and (text or not os.path.lexists(path)):
            write(path, text)
    write(UNITS + "/upstep-idle.service", "[Service]\nExecStart=/bin/sleep infinity\n")
    add_units(host["units"])


def end():
    """A unit that is disabled, masked or removed is meant to be down."""
    for name in os.listdir(HOME + "/units") if os.path.isdir(HOME + "/units") else ():
        if quietly(real("systemctl"), "is-enabled", name):
            record(kind="unit", target=name[: -len(".service")], state="retired")


def main(name, arguments):
    if name != os.path.basename(SELF):
        status, text = command(name, arguments)
        sys.stdout.write(text and text + "\n")
        sys.exit(status)
    if arguments[:1] == ["unit"]:
        record(kind="unit", state=arguments[1], target=arguments[2])
    elif arguments == ["module"]:
        json.dump(module(*json.load(sys.stdin)), sys.stdout)
    else:
        end() if arguments else prepare()


main(os.path.basename(sys.argv[0]), sys.argv[1:])
