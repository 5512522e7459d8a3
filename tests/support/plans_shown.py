"""Plans of small templates, as the views get them."""

import json
from pathlib import Path

import jsonschema
import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._compile.compiler import compile_plan
from ansible_collections.upstep.openstack.plugins.module_utils._plan.build import PlanOptions
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.module_utils._views.document import plan_document
from support.fleet import service

ROOT = Path(__file__).resolve().parents[2]
SCHEMA = json.loads((ROOT / "docs/plan.schema.json").read_text())
SECRET = "s3cr3t-pa55"
HIDDEN = {"Password": {"type": "string", "hidden": True, "default": SECRET}}


def at(step, name, **body):
    when = [f"step|int == {step}", *body.pop("when", [])]
    return {"name": name, "when": when, **(body or {"debug": {"msg": name}})}


def unit(step, name, state, **keywords):
    return at(step, f"{state} {name}", service={"name": name, "state": state}, **keywords)


def write_service(folder, tasks, name="widget", parameters=None, **lists):
    path = folder / f"{name}.yaml"
    path.write_text(yaml.safe_dump(service(name, parameters, upgrade_tasks=tasks, **lists), sort_keys=False))
    return str(path)


def compiled(*paths, **source):
    return compile_plan(Source(services=paths, **source), PlanOptions(), placeholders=True)


def valid(document):
    jsonschema.validate(document, SCHEMA)
    return document


def document_of(*paths, **source):
    compilation = compiled(*paths, **source)
    return plan_document(compilation.plan, compilation.findings)


def first_role(document):
    return document["workflows"][0]["roles"][0]
