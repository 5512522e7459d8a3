"""What comes with Ansible, and what provides the rest."""

from __future__ import annotations

from jinja2.filters import FILTERS
from jinja2.tests import TESTS

BUILTIN_MODULES = frozenset(
    """add_host apt apt_key apt_repository assemble assert async_status blockinfile command copy cron
    deb822_repository debconf debug dnf dnf5 dpkg_selections expect fail fetch file find gather_facts get_url
    getent git group group_by hostname import_role import_tasks include_role include_tasks include_vars
    iptables known_hosts lineinfile meta package package_facts pause ping pip raw reboot replace rpm_key
    script service service_facts set_fact set_stats setup shell slurp stat subversion systemd systemd_service
    sysvinit tempfile template unarchive uri user validate_argument_spec wait_for wait_for_connection yum
    yum_repository""".split()
)
PACKAGE_MODULES = frozenset({"apt", "dnf", "dnf5", "package", "yum"})
SERVICE_MODULES = frozenset({"service", "systemd", "systemd_service", "sysvinit"})
ROLE_MODULES = frozenset({"import_role", "include_role"})
FILE_MODULES = frozenset({"import_tasks", "include_tasks"})

_MOVED = {
    "community.general": """alternatives archive filesystem htpasswd ini_file kernel_blacklist lvg lvol make
        modprobe nmcli pam_limits pamd parted redhat_subscription rhsm_release rhsm_repository sefcontext
        selinux_permissive seport supervisorctl timezone ufw xml""",
    "ansible.posix": "acl at authorized_key firewalld mount patch seboolean selinux synchronize sysctl",
    "community.docker": "docker_container docker_image docker_login docker_network docker_volume",
    "community.mysql": "mysql_db mysql_replication mysql_user mysql_variables",
}
MOVED_MODULES = {name: collection for collection, names in _MOVED.items() for name in names.split()}
NAMESAKES = frozenset({"pacemaker_cluster", "pacemaker_resource"})
"""community.general has modules of these names, with other options."""

BUILTIN_FILTERS = frozenset(FILTERS) | frozenset(
    """b64decode b64encode basename bool checksum combinations combine comment commonpath dict2items
    difference dirname expanduser expandvars extract fileglob flatten from_json from_yaml from_yaml_all hash
    human_readable human_to_bytes intersect items2dict log mandatory md5 normpath password_hash path_join
    permutations pow product quote realpath regex_escape regex_findall regex_replace regex_search
    rekey_on_member relpath root sha1 shuffle split splitext strftime subelements symmetric_difference ternary
    to_datetime to_json to_nice_json to_nice_yaml to_uuid to_yaml type_debug union unvault urldecode urlsplit
    vault win_basename win_dirname win_splitdrive zip zip_longest""".split()
)
TESTS_ONCE_FILTERS = frozenset(
    """change changed exists failed failure is_abs is_dir is_file is_link is_mount is_same_file isnan issubset
    issuperset match regex search skip skipped succeeded success successful version version_compare""".split()
)
BUILTIN_TESTS = (
    frozenset(TESTS)
    | TESTS_ONCE_FILTERS
    | frozenset(
        """abs all any contains directory falsy file finished link link_exists mount nan reachable same_file
        started subset superset truthy unreachable uri url urn vault_encrypted""".split()
    )
)
NETADDR_FILTERS = frozenset(
    """cidr_merge hwaddr ip4_hex ipaddr ipmath ipsubnet ipv4 ipv6 ipwrap macaddr network_in_network
    network_in_usable next_nth_usable nthhost previous_nth_usable reduce_on_network slaac""".split()
)
"""Ansible had these until 2.9, then ansible.netcommon. Now they are ansible.utils'."""
TRIPLEO_ANSIBLE = "tripleo-ansible, of the templates' own release"
_FILTER_PROVIDERS = {
    **{f"ansible.utils.{name}": "the ansible.utils collection, with netaddr" for name in NETADDR_FILTERS},
    **dict.fromkeys(["json_query"], "the community.general collection"),
    **dict.fromkeys(
        "container_exec_cmd dict_to_list haskey list_of_keys needs_delete recursive_get_key_from_dict "
        "singledict subsort".split(),
        TRIPLEO_ANSIBLE,
    ),
}
_TRIPLEO_MODULES = frozenset(
    """paunch container_config_data container_puppet_config container_startup_config container_systemd
    container_status ceph_crush_rule ceph_dashboard_user ceph_fs ceph_key ceph_mkspec ceph_pool
    lvm2_physical_devices_facts""".split()
)
_ROLE_PROVIDERS = {
    **dict.fromkeys(
        """aide backup-and-restore designate-bind-config designate-bind-pool designate-rndc-config login-defs
        tuned""".split(),
        TRIPLEO_ANSIBLE,
    ),
    "atos-hsm": "ansible-role-atos-hsm",
    "ceph": "tripleo-validations",
    "ipaclient": "ansible-freeipa",
    "linux-system-roles.certificate": "linux-system-roles",
    "lunasa-hsm": "ansible-role-lunasa-hsm",
    "thales-hsm": "ansible-role-thales-hsm",
    "chrony": "ansible-role-chrony",
    "container-registry": "ansible-role-container-registry",
    "redhat-subscription": "ansible-role-redhat-subscription",
    "tls-everywhere": "tripleo-ipa",
    "tripleo-modify-image": "ansible-role-tripleo-modify-image",
}


def short_name(name: str) -> str:
    return name.removeprefix("ansible.builtin.").removeprefix("ansible.legacy.")


def full_name(module: str) -> str:
    """Any name that is not known to be Ansible's stays, since the operator's library may supply it."""
    if module in BUILTIN_MODULES:
        return f"ansible.builtin.{module}"
    return f"{MOVED_MODULES[module]}.{module}" if module in MOVED_MODULES else module


def provider(kind: str, name: str) -> str:
    """What supplies a module, role, filter or test that Ansible lacks; empty if nothing is known to."""
    name = short_name(name)
    if kind == "filter" and name in _FILTER_PROVIDERS:
        return _FILTER_PROVIDERS[name]
    if name.count(".") >= 2 and "/" not in name:
        return f"the {'.'.join(name.split('.')[:2])} collection"
    if kind == "role" and name.replace("_", "-") in _ROLE_PROVIDERS:
        return _ROLE_PROVIDERS[name.replace("_", "-")]
    if kind in ("role", "module") and name.startswith(("tripleo_", "tripleo-")):
        return TRIPLEO_ANSIBLE
    if kind == "module" and name in _TRIPLEO_MODULES:
        return TRIPLEO_ANSIBLE
    if kind == "module" and name.startswith("pacemaker_"):
        return "ansible-pacemaker"
    if kind == "module" and name.startswith("podman_"):
        return "tripleo-ansible or the containers.podman collection"
    if kind == "module" and name == "docker":
        return "your own library: Ansible has dropped it"
    return ""
