"""Run the tasks in containers, with stand-ins for what a real node has. No host of the site is touched."""

from __future__ import annotations

import argparse
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.files import write_atomically
from ...module_utils._base.secrets import hidden_names
from ...module_utils._model import settings
from ...module_utils._model.rehearsal import Result
from ...module_utils._plan.model import Plan
from ...module_utils._rehearsal.scenario import scenario_files
from ...module_utils._views.rehearsal import rehearsal_junit, rehearsal_text
from .._rehearsing import containers
from .._rehearsing.answers import read_answers
from .._rehearsing.trials import procedures_of
from ..rehearsal import PARAMETERS, REFUSAL, RESULT
from .flags import options_from
from .planning import add_plan_options, compile_from


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    add = parser.add_argument_group("the rehearsal").add_argument
    add("--dest", type=Path, metavar="DIR", help="keep the scenario, in DIR/molecule/default")
    add(
        "--image",
        default=os.environ.get("UPSTEP_IMAGE") or containers.DEFAULT_IMAGE,
        help="with systemd and Python",
    )
    add(
        "--stand-in-answers",
        metavar="FILE",
        help="what commands are to print, and further files and variables",
    )
    add("--junit", type=Path, metavar="FILE", help="also write the result as JUnit")
    add("--json", type=Path, metavar="FILE", help="also write it as JSON, for `upstep plan --rehearsal`")


def run(args: argparse.Namespace) -> int:
    _check_tools()
    answers = read_answers(args.stand_in_answers) if args.stand_in_answers else {}
    options, plan = options_from(args, settings.OF_REQUEST), compile_from(args, placeholders=True).plan
    options["workflows"] = list(dict.fromkeys(it.workflow.name for it in procedures_of(plan)))
    unkept = _perhaps_secret(options["parameters"], plan)
    containers.fetch_image(args.image)
    with tempfile.TemporaryDirectory(prefix="upstep-rehearsal-", ignore_cleanup_errors=True) as temporary:
        work, project = Path(temporary, "work"), (args.dest or Path(temporary)).resolve()
        scenario = project / "molecule/default"
        options["parameters"] = {key: it for key, it in options["parameters"].items() if key not in unkept}
        _write(scenario, scenario_files(_site(options, scenario), image=args.image, answers=answers))
        if unkept and args.dest:
            print(f"upstep: the scenario lacks {', '.join(unkept)}, which may be secret.", file=sys.stderr)
        status, output = _molecule(project, work, unkept)
        if not (work / RESULT).exists():
            cause = (work / REFUSAL).read_text() if (work / REFUSAL).exists() else output[-3000:]
            raise UpstepError(f"The rehearsal could not run: {cause}")
        result: Result = json.loads((work / RESULT).read_bytes())
    for place in (
        it for trial in result["trials"] for it in (*trial["tasks"], *trial["faults"], *trial["outages"])
    ):
        place["file"] = _near(os.path.normpath(scenario / place["file"]))
    print(rehearsal_text(result), end="")
    _write(Path(), {args.junit: rehearsal_junit(result), args.json: json.dumps(result, indent=1)}, anew=True)
    if status and not any(trial["faults"] for trial in result["trials"]):
        print(f"upstep: the scenario's tests have failed:\n{output[-3000:]}", file=sys.stderr)
    return int(bool(status))


def _check_tools() -> None:
    if not shutil.which("podman"):
        raise UpstepError(
            "rehearse needs podman. Install it with: apt-get install podman, or dnf install podman"
        )
    if not (find_spec("molecule") and find_spec("testinfra")):
        raise UpstepError("rehearse needs molecule. Install it with: pip install molecule pytest-testinfra")


def _perhaps_secret(parameters: Mapping[str, Any], plan: Plan) -> dict[str, Any]:
    """All but those that a task shows openly."""
    inputs = [
        it
        for part in plan.procedures
        for _, found in part.occurrences()
        for task in found.chain
        for it in task.inputs
    ]
    shown = {it.name for it in inputs} - {it.name for it in inputs if hidden_names(it.value)}
    return {name: value for name, value in parameters.items() if name not in shown}


def _site(options: Mapping[str, Any], scenario: Path) -> dict[str, Any]:
    """What is looked for in the trees stays as it is."""

    def from_scenario(value: Any) -> Any:
        if isinstance(value, list):
            return list(map(from_scenario, value))
        return os.path.relpath(Path(value).absolute(), scenario) if Path(value).exists() else value

    site = {}
    for setting in (it for it in settings.OF_PLAN if options[it.name] != it.default):
        is_path = "path" in (setting.type.option, setting.type.elements)
        site[setting.variable] = from_scenario(options[setting.name]) if is_path else options[setting.name]
    if mapped := options[settings.MAP_PATHS.name]:
        site[settings.MAP_PATHS.variable] = {old: from_scenario(new) for old, new in mapped.items()}
    return {**site, settings.WORKFLOW.variable: options["workflows"]}


def _near(path: str) -> str:
    return os.path.relpath(path) if Path(path).is_relative_to(Path.cwd()) else path


def _write(folder: Path, files: Mapping[Any, str], *, anew: bool = False) -> None:
    paths = {folder / name: text for name, text in files.items() if name}
    if taken := [path for path in paths if path.exists() and not anew]:
        raise UpstepError(
            f"{taken[0]} is already there.", fix="Run `molecule test` there, or give another --dest."
        )
    for path, text in paths.items():
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, text.encode())
        except OSError as error:
            raise UpstepError(
                f"{path} cannot be written: {error.strerror}.", fix="Correct the path."
            ) from None


def _molecule(project: Path, work: Path, parameters: Mapping[str, Any]) -> tuple[int, str]:
    """However it ends, no container is left."""
    environment = {
        **os.environ,
        "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)]),
        "MOLECULE_EPHEMERAL_DIRECTORY": str(work),
        "UPSTEP_REHEARSAL_ROLES": str(Path.cwd()),
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_ADDOPTS": "-p no:cacheprovider",
        PARAMETERS: json.dumps(parameters),
    }
    for number in (signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)
    pipes: dict[str, Any] = {
        "stdin": subprocess.DEVNULL,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
    }
    command = [sys.executable, "-m", "molecule", "test", "--destroy=never"]
    process = subprocess.Popen(command, cwd=project, env=environment, start_new_session=True, **pipes)
    try:
        output = process.communicate()[0].decode(errors="replace")
    finally:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()
        containers.remove_all(work)
    return process.returncode, output
