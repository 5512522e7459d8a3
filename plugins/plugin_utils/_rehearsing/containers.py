"""A rehearsal's two containers, neither with a network: the host, and one for Ansible itself.

Ansible is in one so that no lookup or local action reaches this machine. It sees this machine's programs
and Python packages, read-only, and enters the host through the first process that they share.
"""

from __future__ import annotations

import json
import os
import shutil
import site
import subprocess
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from resource import RLIMIT_NOFILE, RLIMIT_NPROC, getrlimit

from ansible import constants

from ...module_utils._base.digest import digest_of
from ...module_utils._base.errors import UpstepError
from ...module_utils._model.drivers import OWN_ROLES

DEFAULT_IMAGE = "localhost/upstep-base"
_FILES = OWN_ROLES / "_rehearsal/files"
_SYSTEM = ("/usr", "/bin", "/sbin", "/lib", "/lib64", "/etc/alternatives", "/etc/ld.so.cache")
_LIMIT = 16384
_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"
_PREPARE = """
timeout 60 sh -c 'until systemctl is-system-running | grep -qxE "running|degraded"; do sleep 0.1; done' ||
    { echo "systemd does not start in it" >&2; exit 1; }
for python in python3 /usr/libexec/platform-python python2 python; do
    command -v $python && exec $python /upstep/stand_in.py
done
echo "it has no Python" >&2; exit 1
"""


def podman(*arguments: str | Path, check: bool = True) -> str:
    """What it prints."""
    # crun refuses hybrid cgroups.
    runtime = ["--runtime=runc"] if shutil.which("runc") else []
    done = subprocess.run(
        ["podman", *runtime, *arguments],
        capture_output=True,
        stdin=subprocess.DEVNULL,
        text=True,
        errors="replace",
    )
    if check and done.returncode:
        cause = (done.stderr.strip().splitlines() or ["it gave no reason"])[-1]
        raise UpstepError(
            f"podman {arguments[0]} failed: {cause}", fix="Check --image, and that podman works."
        )
    return done.stdout if check else done.stdout + done.stderr


def fetch_image(image: str) -> None:
    if podman("images", "--quiet", image, check=False).strip().isalnum():
        return
    if image != DEFAULT_IMAGE:
        podman("pull", "--quiet", image)
    elif shutil.which("mmdebstrap"):
        script = ["bash", str(_FILES / "build-image.sh")]
        if subprocess.run(
            script, stdout=subprocess.DEVNULL, env={**os.environ, "UPSTEP_IMAGE": ""}
        ).returncode:
            raise UpstepError(
                f"{image} could not be built.", fix="Give --image, one with systemd and Python."
            )
    else:
        # One of podman's own short names.
        podman("tag", podman("pull", "--quiet", "ubi9-init").strip(), image)


def label_of(work: Path) -> str:
    return f"upstep-rehearsal-{digest_of(str(work))[:8]}"


def remove_all(work: Path) -> None:
    if found := podman("ps", "--all", "--quiet", f"--filter=label={label_of(work)}").split():
        podman("rm", "--force", "--ignore", "--depend", "--volumes", "--time=0", *found)


def _run(work: Path) -> list[str]:
    """podman's own limits need a capability that root lacks on many CI machines."""
    hard = {"nofile": getrlimit(RLIMIT_NOFILE)[1], "nproc": getrlimit(RLIMIT_NPROC)[1]}
    limits = {name: most if 0 < most < _LIMIT else _LIMIT for name, most in hard.items()}
    return [
        "run",
        f"--label={label_of(work)}",
        "--network=none",
        *(f"--ulimit={name}={most}:{most}" for name, most in limits.items()),
        "--security-opt=label=disable",
    ]


def start_host(name: str, hostname: str, image: str, work: Path, folder: Path) -> str:
    """Gives its Python."""
    shutil.copy(_FILES / "stand_in.py", folder / "host")
    names = [f"--name={name}", f"--hostname={hostname}", f"--add-host={hostname}:127.0.0.1"]
    options = ["--detach", "--pull=never", "--systemd=always", f"--volume={folder}/host:/upstep"]
    podman(*_run(work), *names, *options, "--", image, "/sbin/init")
    return podman("exec", name, "sh", "-c", _PREPARE).strip()


def run_ansible(
    host: str, python: str, work: Path, folder: Path, playbook: str, roles: Sequence[Path]
) -> str:
    """Gives its output."""
    root = folder.with_name(f"{folder.name}.root")
    for name in ("etc", "root", "tmp"):
        (root / name).mkdir(parents=True)
    (root / "etc/passwd").write_text("root:x:0:0::/root:/bin/sh\n")
    for link in (path for path in map(Path, _SYSTEM) if path.is_symlink() and path.parent == Path("/")):
        (root / link.name).symlink_to(link.readlink())
    environment = {
        "PATH": _PATH,
        "LC_ALL": "C.UTF-8",
        "PYTHONPATH": site.getusersitepackages(),
        "ANSIBLE_COLLECTIONS_PATH": os.pathsep.join(constants.COLLECTIONS_PATHS),
        "ANSIBLE_ROLES_PATH": "/roles",
        "ANSIBLE_PIPELINING": "true",
        "ANSIBLE_STDOUT_CALLBACK": "upstep.openstack.summary",
        "ANSIBLE_CALLBACKS_ENABLED": "upstep.openstack.rehearsal",
    }
    # These beat whatever a task or its delegate says of its connection.
    way_in = {
        "ansible_connection": "community.general.chroot",
        "ansible_host": "/proc/1/root",
        "ansible_python_interpreter": python,
        "ansible_become": False,
    }
    return podman(
        *_run(work),
        *("--rm", f"--pid=container:{host}", f"--uts=container:{host}", "--cap-add=SYS_CHROOT,SYS_PTRACE"),
        *(f"--env={name}={value}" for name, value in environment.items()),
        *(f"--volume={path}:{path}:ro" for path in _programs()),
        *(f"--volume={path.resolve()}:/roles/{path.name}:ro" for path in roles),
        *(f"--volume={folder}:/rehearsal", "--workdir=/rehearsal", "--rootfs", root),
        *(sys.executable, "-m", "ansible", "playbook", playbook, "--inventory=inventory.yml"),
        *("--extra-vars=@variables.yml", f"--extra-vars={json.dumps(way_in)}"),
        check=False,
    )


def _programs() -> Iterator[Path]:
    """The system's, this Python's and the collection's. An editable install has links to its checkout."""
    parts = [OWN_ROLES.with_name(name) for name in ("meta", "playbooks", "plugins", "roles")]
    homes = [sys.prefix, sys.base_prefix, site.getusersitepackages(), *constants.COLLECTIONS_PATHS]
    wanted = [*map(Path, homes), Path(sys.executable).resolve(), OWN_ROLES.parent, *map(Path.resolve, parts)]
    system = [path for path in map(Path, _SYSTEM) if not (path.is_symlink() and path.parent == Path("/"))]
    paths = {path for path in (*system, *wanted) if path.exists()}
    yield from sorted(path for path in paths if not paths.intersection(path.parents))
