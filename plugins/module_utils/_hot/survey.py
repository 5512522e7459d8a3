"""What a template would create: its servers and its software deployments, nested ones too."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .._base.errors import Origin, UpstepError
from .hiding import reveal
from .lazy import Lazy
from .limits import Misuse
from .resources import CHAIN, GROUP, Container, Resource
from .stack import Stack
from .values import Map, Placeholder, has_placeholder, kind_of

TRANSPORTS = ("CFN_SIGNAL", "TEMP_URL_SIGNAL", "HEAT_SIGNAL", "NO_SIGNAL", "ZAQAR_SIGNAL")
"""The first is Heat's default."""
_SERVERS = ("OS::Nova::Server", "OS::TripleO::Server", "OS::Heat::DeployedServer")
_DEPLOYMENT = re.compile(r".*::(Software|Structured)Deployment(s|Group)?")


@dataclass(frozen=True)
class Server:
    resource: str
    name: str
    """Blank if Heat would make one up."""
    addresses: list[str]
    origin: Origin


@dataclass(frozen=True)
class Deployment:
    resource: str
    type: str
    server: str
    signal_transport: str
    waits: bool | None
    """Whether Heat waits for the server's signal; None if a missing parameter decides."""
    origin: Origin


class Survey:
    def __init__(self, stack: Stack) -> None:
        self.unread: dict[str, str] = {}
        """The resources that could hold more, each with the reason that we cannot tell."""
        self._resources = list(self._leaves(stack))

    def servers(self) -> list[Server]:
        return [_server(resource) for resource in self._resources if resource.type.name in _SERVERS]

    def deployments(self) -> list[Deployment]:
        return [
            _deployment(resource) for resource in self._resources if _DEPLOYMENT.fullmatch(resource.type.name)
        ]

    def _leaves(self, stack: Container) -> Iterator[Resource]:
        trace = stack.session.trace
        for name, definition in stack.template.resources.items():
            if not isinstance(definition, Map):
                message = f"resource {name} must be a map, not {kind_of(definition)}"
                raise UpstepError(message, origin=stack.template.resources.origin_of(name))
            start = len(trace)
            if stack.is_enabled(definition):
                yield from self._open(stack.resource(name))
            elif has_placeholder(trace[start:]):
                self.unread[name] = "its condition reads a parameter that has no value"

    def _open(self, resource: Resource) -> Iterator[Resource]:
        target, files = resource.type, resource.stack.session.files
        if target.name in (CHAIN, GROUP):
            try:
                members = resource.members()
            except Misuse as error:
                raise UpstepError(f"{resource.name}: {error}", origin=resource.definition.origin) from None
            for member in members:
                yield from self._open(member)
        elif not target.is_file:
            yield resource
        elif files.exists(files.resolve(target.name, target.beside, target.origin)):
            yield from self._leaves(resource.nested())
        else:
            self.unread[_label(resource)] = f"its template {target.name} does not exist"


def _label(resource: Resource) -> str:
    return ".".join(resource.place)


def _text(resource: Resource, value: Lazy) -> str:
    found = resource.indexed(value.value())
    if isinstance(found, (dict, list)):
        message = f"a name, address or transport of {resource.name} is {kind_of(found)}"
        raise UpstepError(message, origin=resource.definition.origin)
    return "" if found is None else str(found).strip()


def _referent(value: Lazy) -> Resource | None:
    """The resource whose ID ``value`` is. Its ID is not what we want, so it does not count as missing."""
    session = value.stack.session
    missing = dict(session.missing)
    found = value.value()
    session.missing = missing
    return found.resource if isinstance(found, Placeholder) else None


def _server(server: Resource) -> Server:
    addresses = []
    for network in server.properties.at(["networks"]).items():
        addresses.append(_text(server, network.at(["fixed_ip"])))
        port = _referent(network.at(["port"]))
        for fixed in port.properties.at(["fixed_ips"]).items() if port else ():
            addresses.append(_text(port or server, fixed.at(["ip_address"])))
    name = _text(server, server.properties.at(["name"]))
    return Server(
        _label(server), name, list(dict.fromkeys(filter(None, addresses))), server.definition.origin
    )


def _deployment(deployment: Resource) -> Deployment:
    session = deployment.stack.session
    start = len(session.trace)
    transport = _text(deployment, deployment.properties.at(["signal_transport"])) or TRANSPORTS[0]
    real = reveal(session.secrets, transport)
    waits: bool | None = real != "NO_SIGNAL" and deployment.property("actions") != []
    if has_placeholder(session.trace[start:]) and real not in TRANSPORTS:
        waits = None
    elif real not in TRANSPORTS:
        raise UpstepError(
            f"signal_transport of {deployment.name} cannot be {transport}",
            origin=deployment.origin_of_property("signal_transport"),
            fix=f"use one of {', '.join(TRANSPORTS)}",
        )
    target = deployment.properties.at(["server"])
    server = _referent(target)
    name = _label(server) if server else _text(deployment, target)
    return Deployment(
        _label(deployment), deployment.type.name, name, transport, waits, deployment.definition.origin
    )
