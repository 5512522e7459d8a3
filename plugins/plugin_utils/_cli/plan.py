"""Show what would run, by role and step. No host is touched."""

from __future__ import annotations

import argparse
import json
from collections.abc import Callable
from datetime import date
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.secrets import mask
from ...module_utils._model import rehearsal
from ...module_utils._model.preview import Rollouts
from ...module_utils._model.settings import INVENTORY, OF_SCHEDULE
from ...module_utils._plan.model import Plan
from ...module_utils._views.document import plan_document
from ...module_utils._views.plan_page import About, plan_page
from ...module_utils._views.text import plan_text
from .flags import add_flags, options_from, variables_from
from .options import source_from
from .planning import add_plan_options, compile_from
from .stored import read_stored


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    parser.add_argument("--format", choices=["text", "json", "html"], default="text")
    add = parser.add_argument_group("the page's heading").add_argument
    add("--site", metavar="NAME", help="default: --stack, or else overcloud")
    add("--release", metavar="NAME", default="", help="such as 16.2.6")
    add("--rehearsal", metavar="FILE", help="show the outages that `upstep rehearse --json FILE` saw")
    group = parser.add_argument_group("batches", "Each setting beats the inventory's variable, as -e would.")
    group.add_argument("-l", "--limit", metavar="PATTERN", help="as for ansible-playbook")
    add_flags(group, [INVENTORY, *OF_SCHEDULE])


def run(args: argparse.Namespace) -> int:
    if args.rehearsal and args.format != "html":
        raise UpstepError("Only the page shows a rehearsal.", fix="Add --format html.")
    cut = _batch_cutter(args)
    compilation = compile_from(args, placeholders=True)
    plan, findings = compilation.plan, compilation.findings
    options: dict[str, Any] = {
        "batches": cut(plan),
        "show": compilation.secrets.reveal if args.show_secrets else mask,
    }
    if args.format == "text":
        print(plan_text(plan, findings, **options), end="")
    elif args.format == "html":
        given = source_from(args)
        sources = [*given.templates, *given.services]
        sources += filter(None, [given.config_dir, given.answers_file, None if sources else given.roles_file])
        about = About(args.site or args.stack, args.release, sources, date.today().isoformat())
        print(plan_page(plan_document(plan, findings, **options), about, _trials(args.rehearsal)), end="")
    else:
        print(json.dumps(plan_document(plan, findings, **options), indent=1))
    return 0


def _trials(path: str | None) -> list[rehearsal.Trial]:
    if path is None:
        return []
    fix = "write it with `upstep rehearse --json`"
    result = read_stored(
        path, what="rehearsal", mark="trials", version=rehearsal.VERSION, shape=rehearsal.Result, fix=fix
    )
    return list(result["trials"])


def _batch_cutter(args: argparse.Namespace) -> Callable[[Plan], Rollouts | None]:
    flags, inventory = variables_from(args, OF_SCHEDULE), options_from(args, [INVENTORY])["inventory"]
    if not inventory:
        if flags or args.limit:
            raise UpstepError("Batches need an inventory.", fix="Give one with -i.")
        return lambda plan: None
    # Slow to import, so only on demand. It must come before the checks start Ansible's collection loader,
    # which cannot go on with a package that Python's own loader began.
    from ...module_utils._rollout.preflight.agreement import before_the_plan
    from .._ansible.controller import AnsibleController
    from .._ansible.inventory import read_inventory
    from .._planning import rollouts_of

    def cut(plan: Plan) -> Rollouts:
        variables = read_inventory(inventory, limit=args.limit, overrides=args.site_values.values | flags)
        controller = AnsibleController(str(Path.cwd()))
        return rollouts_of(plan, before_the_plan(variables, controller), controller)

    return cut
