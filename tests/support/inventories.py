"""What TripleO tells Ansible of a stack's hosts: the inventory, and the variables for each service."""

from .overcloud import CIDR, DOMAIN, VIP, server_id

UNDERCLOUD = "undercloud"
_CEPH_GROUPS = {"ceph_mon": "mons", "ceph_osd": "osds", "ceph_mgr": "mgrs", "ceph_client": "clients"}


def _networks(cloud, role):
    return ["ctlplane", *cloud.networks(role).values()]


def _roles_by_service(cloud):
    found = {}
    for role, services in cloud.output("EnabledServices").items():
        for service in services if cloud.hosts[role] else ():
            found.setdefault(service, []).append(role)
    return found


def _role_group(cloud, role, early, host_variables):
    networks, hosts = _networks(cloud, role), {}
    for host in cloud.hosts[role]:
        names = {f"{network}_hostname": f"{host}.{network}.{DOMAIN}" for network in networks}
        hosts[host] = {
            "deploy_server_id": server_id(host),
            **{f"{network}_ip": cloud.address(host) for network in networks},
            **({"enabled_networks": networks} if early else names),
            **host_variables.get(host, {}),
        }
    variables = {
        "bootstrap_server_id": cloud.output("ServerIdData")["bootstrap_server_id"],
        "tripleo_role_name": role,
        **({"role_name": role} if early else {"tripleo_role_networks": sorted(networks), "serial": 1}),
    }
    return {"hosts": hosts, "vars": variables}


def inventory(cloud, *, early, host_variables):
    """``early`` is Queens and Rocky. The made-up addresses are never given to Ansible to connect to."""
    roles = [role for role, hosts in cloud.hosts.items() if hosts]
    groups = {
        "Undercloud": {
            "hosts": {UNDERCLOUD: host_variables.get(UNDERCLOUD, {})},
            "vars": {"ansible_connection": "local", "plan": "overcloud", "username": "admin"},
        },
        **{role: _role_group(cloud, role, early, host_variables) for role in roles},
    }
    vips = {f"{network}_vip": VIP for role in roles for network in _networks(cloud, role)}
    members = {"children": {role: {} for role in sorted(roles)}, "vars": vips}
    if early:
        groups["overcloud"] = members
    else:
        vips["container_cli"] = cloud.output("RoleConfig")["global_vars"]["container_cli"]
        groups |= {"allovercloud": members, "overcloud": {"children": {"allovercloud": {}}}}
        excluded = cloud.parameter("DeploymentServerBlacklist")
        groups["excluded_overcloud"] = {"hosts": {host: {} for host in excluded}} if excluded else {}
    for service, holders in _roles_by_service(cloud).items():
        for name in (service, service if early else _CEPH_GROUPS.get(service, service)):
            groups[name] = {"children": {role: {} for role in holders}}
    return groups


def host_vars(cloud, role, host):
    """From Train on."""
    prefix = CIDR.partition("/")[2]
    return {
        "ctlplane_subnet_cidr": prefix,
        "fqdn_canonical": f"{host}.{DOMAIN}",
        "hostname_resolve_network": "ctlplane",
        "network_cidrs": {f"{network}_cidr": prefix for network in cloud.networks(role)},
        **{f"{network}_cidr": prefix for network in cloud.networks(role).values()},
        **{f"fqdn_{network}": f"{host}.{network}.{DOMAIN}" for network in _networks(cloud, role)},
    }


def all_nodes(cloud):
    """What the action tripleo_all_nodes_data leaves in group_vars/overcloud.json when a playbook runs."""
    known, holders = cloud.output("RoleConfig")["global_vars"], _roles_by_service(cloud)
    found = {"enabled_services": sorted(holders), **known["service_net_map"]}
    for service, roles in holders.items():
        hosts = [host for role in roles for host in cloud.hosts[role]]
        network = known["service_net_map"].get(f"{service}_network", "ctlplane")
        found |= {
            f"{service}_enabled": True,
            f"{service}_node_ips": [cloud.address(host) for host in hosts],
            f"{service}_node_names": [f"{host}.{network}.{DOMAIN}" for host in hosts],
            f"{service}_short_node_names": hosts,
            f"{service}_short_bootstrap_node_name": min(hosts),
            f"{service}_bootstrap_node_ip": cloud.address(hosts[0]),
        }
    copied = ("deploy_identifier", "stack_action", "stack_update_type", "container_cli")
    return found | {name: known[name] for name in copied if name in known}
