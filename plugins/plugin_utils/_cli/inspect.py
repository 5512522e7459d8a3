"""Show any Heat template's parameters, servers and software deployments, or one of its outputs."""

from __future__ import annotations

import argparse
import ipaddress
import json
import re
import sys
from collections.abc import Iterator, Sequence
from typing import Any

import yaml

from ...module_utils._base.errors import Origin, UpstepError
from ...module_utils._hot.files import read_text
from ...module_utils._hot.parameters import Parameter
from ...module_utils._hot.stack import Stack
from ...module_utils._hot.survey import Deployment, Server, Survey
from ...module_utils._hot.values import plain, suggestion
from ...module_utils._model.extraction import Input
from ...module_utils._sources.tree.listings import variables_in
from ...module_utils._sources.tree.site import Site
from .options import add_source_options, shown, source_from

_HOST_NAME = re.compile(r"[\w.-]+")
_WAITS = {True: "Heat waits", False: "Heat does not wait", None: "unknown"}
_WIDEST_VALUE = 60


def configure(parser: argparse.ArgumentParser) -> None:
    add_source_options(parser, one_template=True)
    parser.add_argument("--format", choices=("text", "json", "inventory"), default="text")
    parser.add_argument("--output", metavar="NAME", help="print this output of the template as JSON")
    parser.add_argument("--vars", metavar="FILE", help="the variables of a Jinja2 template")


def run(args: argparse.Namespace) -> int:
    site = Site(source_from(args), variables_in(read_text(args.vars)) if args.vars else None)
    stack = site.stack(args.services[0])
    if not site.source.templates:  # With a tree, such parameters are meant for its overcloud.yaml.
        _refuse_unknown_parameters(stack)
    result: Any
    with site.session.job(stack.template.body.origin):
        if args.output is not None:
            result = _output(stack, args.output)
        elif args.format == "inventory":
            result = _inventory(stack)
        else:
            result = _report(stack)
    site.finish(placeholders=args.output is None)
    result = shown(result, site.session.secrets, args)
    if args.output is not None or args.format == "json":
        print(json.dumps(result, indent=2))
    elif args.format == "inventory":
        print(yaml.safe_dump(result, sort_keys=False, allow_unicode=True), end="")
    else:
        print("\n".join(_text(result)))
    return 0


def _refuse_unknown_parameters(stack: Stack) -> None:
    declared = stack.template.parameters
    for name, origin in stack.session.environment.top_level_names().items():
        if name not in declared:
            fix = suggestion(name, declared, "move it under parameter_defaults, or remove it")
            raise UpstepError(f"{stack.template.path} has no parameter {name}", origin=origin, fix=fix)


def _output(stack: Stack, name: str) -> Any:
    outputs = stack.template.outputs
    if name not in outputs:
        fix = suggestion(name, outputs, f"it has {', '.join(outputs) or 'no outputs'}")
        raise UpstepError(f"the template has no output {name}", origin=outputs.origin, fix=fix)
    value = stack.output(name).value()
    stack.session.budget.weigh(value)
    return plain(value)


def _report(stack: Stack) -> dict[str, Any]:
    parameters = [_parameter(stack, name) for name in stack.template.parameters]
    survey = Survey(stack)
    return {
        "template": stack.template.path,
        "parameters": parameters,
        "servers": [_record(server) for server in survey.servers()],
        "deployments": [_record(deployment) for deployment in survey.deployments()],
        "outputs": list(stack.template.outputs),
        "unread": survey.unread,
    }


def _place(origin: Origin) -> dict[str, Any]:
    return {"file": origin.file, "line": origin.line}


def _record(item: Server | Deployment) -> dict[str, Any]:
    return {key: value for key, value in vars(item).items() if key != "origin"} | _place(item.origin)


def _parameter(stack: Stack, name: str) -> dict[str, Any]:
    declared, session = Parameter.declared(stack.template, name), stack.session
    record = {"name": name, "type": declared.type, "hidden": declared.hidden, **_place(declared.origin)}
    start = len(session.trace)
    try:
        stack.parameter(name)
    except UpstepError as error:
        if session.setting(name, declared.type):
            raise
        # Trees ship defaults that break their own constraints, for the site to replace.
        return record | {"value": None, "source": "invalid", "problem": error.message}
    read = next(fact for fact in session.trace[start:] if isinstance(fact, Input))
    if read.source == "placeholder":
        return record | {"value": None, "source": "missing"}
    return record | {"value": plain(read.value), "source": read.source}


def _inventory(stack: Stack) -> dict[str, Any]:
    survey, session = Survey(stack), stack.session
    servers = survey.servers()
    session.refuse_missing()
    for resource, reason in survey.unread.items():
        print(f"upstep: {resource} may hold more servers: {reason}", file=sys.stderr)
    if not servers:
        raise UpstepError(
            "the template has no servers to make an inventory of", origin=stack.template.body.origin
        )
    hosts: dict[str, Any] = {}
    for server in servers:
        name = server.name or server.resource
        # Ansible would expand a range in a name, and a template in an address.
        if name in hosts or not _HOST_NAME.fullmatch(name):
            cause = "is another server's too" if name in hosts else "cannot be a host's name"
            raise UpstepError(f"the name {name!r} of {server.resource} {cause}", origin=server.origin)
        for address in server.addresses:
            if not _is_address(str(session.secrets.reveal(address))):
                raise UpstepError(f"{address!r} of {server.resource} is no IP address", origin=server.origin)
        hosts[name] = (
            {"ansible_host": server.addresses[0], "fixed_addresses": server.addresses}
            if server.addresses
            else {}
        )
    return {"all": {"hosts": hosts}}


def _is_address(text: str) -> bool:
    try:
        ipaddress.ip_address(text)
    except ValueError:
        return False
    return "%" not in text  # Any text may follow as an IPv6 scope.


def _text(report: dict[str, Any]) -> Iterator[str]:
    yield report["template"]
    yield from _table(
        "Parameters", [(item["name"], item["type"], _value(item)) for item in report["parameters"]]
    )
    servers = [
        (
            item["resource"],
            item["name"] or "(named by Heat)",
            ", ".join(item["addresses"]) or "no fixed address",
        )
        for item in report["servers"]
    ]
    yield from _table("Servers", servers)
    deployments = [
        (
            item["resource"],
            item["server"] and f"on {item['server']}",
            item["signal_transport"],
            _WAITS[item["waits"]],
        )
        for item in report["deployments"]
    ]
    yield from _table("Deployments", deployments)
    yield from _table("Outputs", [(name,) for name in report["outputs"]])
    if report["unread"]:
        yield from _table("Not read", list(report["unread"].items()))


def _value(parameter: dict[str, Any]) -> str:
    if parameter["source"] in ("missing", "invalid"):
        return f"({parameter.get('problem', 'no value')})"
    text = json.dumps(parameter["value"], ensure_ascii=False).encode(errors="backslashreplace").decode()
    if len(text) > _WIDEST_VALUE:
        text = f"{text[: _WIDEST_VALUE - 3]}..."
    return f"{text} ({parameter['source']})"


def _table(title: str, rows: Sequence[Sequence[str]]) -> Iterator[str]:
    yield f"\n{title}" + ("" if rows else ": none")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
