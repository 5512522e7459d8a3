"""The outputs of a whole overcloud stack, with made-up servers, addresses, images and passwords."""

import base64
import hashlib
import string
import uuid
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from random import Random

import yaml
from ansible_collections.upstep.openstack.plugins.module_utils._base.secrets import Secrets
from ansible_collections.upstep.openstack.plugins.module_utils._hot.environment import read_environment
from ansible_collections.upstep.openstack.plugins.module_utils._hot.lazy import Lazy
from ansible_collections.upstep.openstack.plugins.module_utils._hot.limits import Budget
from ansible_collections.upstep.openstack.plugins.module_utils._hot.session import Session
from ansible_collections.upstep.openstack.plugins.module_utils._hot.stack import Stack
from ansible_collections.upstep.openstack.plugins.module_utils._hot.values import plain
from ansible_collections.upstep.openstack.plugins.module_utils._sources.source import Source
from ansible_collections.upstep.openstack.plugins.module_utils._sources.tree.trees import Trees

NAME, DOMAIN, CIDR, VIP = "overcloud", "localdomain", "192.0.2.0/24", "192.0.2.2"
_REGISTRY = "overcloud-resource-registry-puppet.yaml"
_PORT = {
    "fixed_ips": [{"ip_address": VIP}],
    "subnets": [{"cidr": CIDR, "gateway_ip": "192.0.2.1", "ip_version": 4}],
    "network": {"tags": [CIDR], "mtu": 1500},
    "ip_address": VIP,
    "ip_address_uri": VIP,
    "ip_subnet": f"{VIP}/24",
}


def password(name):
    """It looks random, and is the same in every folder, as a site's is from month to month."""
    return "".join(Random(name).choices(string.ascii_letters + string.digits, k=25))


def server_id(host):
    return str(uuid.uuid5(uuid.NAMESPACE_DNS, host))


class _Trees(Trees):
    def __init__(self, source, role_names):
        super().__init__(source)
        self._role_names = role_names

    @cached_property
    def roles(self):
        return {name: role for name, role in Trees.roles.func(self).items() if name in self._role_names}

    def content(self, path, at=None):
        """The corpus leaves out most scripts and manifests."""
        return super().content(path, at) if self.exists(path) else "# The tree lacks this file.\n"


class _InTheOpen(Secrets):
    def mark(self, name, value):
        return value


class _NoLimit(Budget):
    """Upstep's limits are for one service, and this is a whole cloud."""

    def spend(self, amount):
        pass

    def weigh(self, value):
        return 0

    def timed(self):
        return nullcontext()


class _Session(Session):
    def placeholder(self, name, hint, origin):
        """What the client generates, or Heat knows, for a value that the site leaves out."""
        kind = hint.partition(",")[0]
        if name == "OS::stack_name":
            return NAME
        if name.endswith("Image"):
            return f"images.example.com/cloud/{name.removesuffix('Image').lower()}:1"
        if name.endswith("Key"):
            return base64.b64encode(hashlib.sha224(name.encode()).digest()).decode()
        if name.endswith((".id", "_id", "FSID")):
            return server_id(name)
        return {"json": {}, "number": 1, "boolean": False}.get(kind, password(name))


@dataclass
class _Deployed:
    """A resource that only a cloud can make."""

    stack: Stack
    attributes: dict

    def attribute(self, name, path, at):
        return Lazy(self.stack, self.attributes, resolved=True).at([name, *path])


class _Stack(Stack):
    deployed = ()

    def resource(self, name):
        return _Deployed(self, self.deployed[name]) if name in self.deployed else super().resource(name)


class Overcloud:
    def __init__(self, trees, hosts, *, roles_file=None, environments=(), parameters=None):
        self.hosts, self._outputs = hosts, {}
        source = Source(templates=tuple(map(str, trees)), roles_file=roles_file and str(roles_file))
        self._trees = _Trees(source, hosts)
        assert set(self._trees.roles) == set(hosts), f"the roles file lacks one of {', '.join(hosts)}"
        given = {"StackAction": "UPDATE", "RootStackName": NAME, "DeployIdentifier": "1700000000"}
        given |= {f"{role}Count": len(names) for role, names in hosts.items()}
        session = _Session(
            self._trees, options=given | (parameters or {}), secrets=_InTheOpen(), budget=_NoLimit()
        )
        for name in (*self._plan_environments(), *environments):
            text = self._trees.text(self._trees.find(str(name), trees_first=True))
            session.environment.add(read_environment(text))
        self._stack = _Stack(session, session.template(self._trees.in_tree("overcloud.yaml")))
        self._stack.deployed = self._deployed()

    def _plan_environments(self):
        plan = self._trees.stored_text("plan-environment.yaml")
        return (
            [item["path"] for item in yaml.safe_load(plan.content)["environments"]] if plan else [_REGISTRY]
        )

    def address(self, host):
        return f"192.0.2.{10 + [name for names in self.hosts.values() for name in names].index(host)}"

    def networks(self, role):
        known = self._trees.networks
        return {name: known[name]["name_lower"] for name in self._trees.roles[role].get("networks") or ()}

    def _deployed(self):
        resources = self._stack.template.resources
        lower_names = ["ctlplane", *(network["name_lower"] for network in self._trees.networks.values())]
        found = {name: _PORT for name in resources if name.endswith("VirtualIP")}
        found["Networks"] = {
            "net_cidr_map": {name: [CIDR] for name in lower_names},
            "net_ip_version_map": dict.fromkeys(lower_names, 4),
        }
        for role, hosts in self.hosts.items():
            addresses = [self.address(host) for host in hosts]
            found[f"{role}Servers"] = {"value": {str(at): server_id(host) for at, host in enumerate(hosts)}}
            found[role] = {
                **{f"{name}_ip_address": addresses for name in lower_names},
                "ip_address": addresses,
                "role_group_vars": [{"any_errors_fatal": True, "max_fail_percentage": 0} for _ in hosts],
                "hostname": list(hosts),
                "hostname_map": [{name: f"{host}.{name}.{DOMAIN}" for name in lower_names} for host in hosts],
                "hosts_entry": [[f"{self.address(host)} {host}.{DOMAIN} {host}"] for host in hosts],
                "nova_server_resource": [server_id(host) for host in hosts],
                **{name: [] for name in ("blacklist_hostname", "blacklist_ip_address", "known_hosts_entry")},
                "known_hosts_hostnames": [{host: f"{self.address(host)},{host}"} for host in hosts],
            }
        return found

    def output(self, name):
        """None if the release has no such output."""
        if name not in self._outputs and name in self._stack.template.outputs:
            self._outputs[name] = plain(self._stack.output(name).value())
        return self._outputs.get(name)

    def parameter(self, name):
        """What the site sets, or None."""
        setting = self._stack.session.setting(name, "string")
        return setting and plain(setting.value)
