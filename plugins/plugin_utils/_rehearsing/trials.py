"""Rehearse each role of a plan in each of its workflows, and gather the results."""

from __future__ import annotations

import json
import os
import shutil
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import Secrets
from ...module_utils._compile.compiler import Compilation
from ...module_utils._model import rehearsal as model
from ...module_utils._plan.analysis.digest import procedure_digest
from ...module_utils._plan.model import Plan, Procedure
from ...module_utils._plan.syntax.catalogue import provider
from ...module_utils._rehearsal.findings import Findings
from ...module_utils._rehearsal.trial import host_name, trial_files
from ...module_utils._sources.folder.download import Download
from .._ansible.installed import role_folder
from . import containers


def procedures_of(plan: Plan) -> list[Procedure]:
    if found := [it for it in plan.procedures if it.steps and not it.workflow.external]:
        return found
    raise UpstepError(
        "There is nothing to rehearse: no task runs on the overcloud's hosts.",
        fix="Choose update, upgrade or fast_forward.",
    )


@dataclass(frozen=True)
class Rehearsal:
    compilation: Compilation
    answers: Mapping[str, Any]
    image: str
    work: Path

    def run(self) -> model.Result:
        procedures = procedures_of(self.compilation.plan)
        containers.remove_all(self.work)
        shutil.rmtree(self.work / "trials", ignore_errors=True)
        containers.fetch_image(self.image)
        # Not in the threads: the compiler's caches are not made for them.
        roles = [self.write(at, procedure) for at, procedure in enumerate(procedures)]
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            trials = list(pool.map(self._trial, range(len(procedures)), procedures, roles))
        return {"format": model.FORMAT, "version": model.VERSION, "trials": trials}

    def write(self, at: int, procedure: Procedure) -> dict[str, Path]:
        """Gives the real roles. TripleO's own would need a real node."""
        names = [it.name for it in procedure.needs if it.kind == "role" and not provider("role", it.name)]
        roles = {name: folder for name in names if (folder := role_folder(name, [_home()]))}
        given = procedure.role.deployment.config_dir
        files = trial_files(
            self.compilation.plan,
            procedure,
            hidden=self.compilation.secrets.values,
            variables=Download(given, Secrets()).variables_of(procedure.role.name) if given else {},
            answers=self.answers,
            real_roles=roles,
        )
        for name, text in files.items():
            path = self.work / "trials" / str(at) / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, encoding="utf-8")
        return roles

    def _trial(self, at: int, procedure: Procedure, roles: Mapping[str, Path]) -> model.Trial:
        work, workflow, hostname = self.work, procedure.workflow.name, host_name(procedure.role.name)
        folder, name = work / "trials" / str(at), f"{containers.label_of(work)}-{workflow}-{at}"
        python = containers.start_host(name, hostname, self.image, work, folder)
        output = containers.run_ansible(name, python, work, folder, f"{workflow}.yml", list(roles.values()))
        containers.podman("exec", name, python, "/upstep/stand_in.py", "end")
        ends, calls = _lines(folder / "tasks.jsonl"), _lines(folder / "host/calls.jsonl")
        if not ends:
            raise UpstepError(
                f"Ansible did not start in its container:\n{output.strip()}", fix="Remove the cause."
            )
        findings = Findings(procedure, ends, calls, roles)
        outages = list(findings.outages())
        faults = [*findings.failures(), *findings.left_down(outages)]
        report = json.loads((folder / "upstep-report.json").read_bytes())
        at_the_gate = [host["failed_step"] for host in report["hosts"]] == ["health"]
        if report["outcome"] != "done" and not (at_the_gate and faults):
            faults.append(_early_end(procedure, report, output))
        return {
            "workflow": workflow,
            "role": procedure.role.name,
            "digest": procedure_digest(procedure),
            "container": name,
            "system": f"RHEL {json.loads((folder / 'host/host.json').read_bytes())['system']}",
            "tasks": list(findings.tasks()),
            "faults": faults,
            "outages": outages,
            "stand_ins": findings.stand_ins(),
        }


def _home() -> str:
    """Where the operator's own roles/ is."""
    return os.environ.get("UPSTEP_REHEARSAL_ROLES") or os.environ.get("MOLECULE_PROJECT_DIRECTORY", ".")


def _lines(path: Path) -> list[Any]:
    return list(map(json.loads, path.read_bytes().splitlines())) if path.exists() else []


def _early_end(procedure: Procedure, report: Mapping[str, Any], output: str) -> model.Fault:
    host = report["hosts"][0] if report["hosts"] else {}
    tasks = [found.task for _, found in procedure.occurrences()]
    origin = next((it for it in tasks if it.origin.portable == host.get("origin")), tasks[0]).origin
    return {
        "step": host.get("failed_step") or "pre-flight",
        "name": "The run ended early",
        "file": origin.file,
        "line": origin.line,
        "kind": model.FAILED,
        "cause": model.TEMPLATE,
        "message": host.get("message") or report["message"] or output,
    }
