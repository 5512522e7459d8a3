"""The table of settings. A new one takes an entry here, in its section, and its use.

Variables, flags and module options are read through it, and `make reference` writes the manual's tables.
Python reads one with ``variables.read(settings.BATCH, role=...)``, and a role with the lookup ``setting``.
"""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from .minor_update import NAME as MINOR_UPDATE
from .settings_types import (
    AMOUNT,
    COMMAND,
    FILE,
    FLAG,
    LINES,
    LIST,
    MAP,
    NUMBER,
    OPTIONAL_NUMBER,
    PATTERN,
    POSITIVE,
    REGEX,
    RELEASE,
    SIZE,
    SKIPS,
    SOURCE_PATH,
    SOURCE_PATHS,
    TEXT,
    TEXT_BY_KEY,
    TIME,
    Setting,
    flag_or,
    one_of,
    some_of,
)
from .workflows import FINALIZE, WORKFLOWS

_PHASES = list(dict.fromkeys(phase for workflow in WORKFLOWS.values() for phase in workflow.phases))


def _so_far() -> list[Setting[Any]]:
    return [entry for entry in globals().values() if isinstance(entry, Setting)]


def _since(first: Setting[Any]) -> list[Setting[Any]]:
    entries = _so_far()
    return entries[entries.index(first) :]


# fmt: off

# What to read.
SERVICES = Setting("services", SOURCE_PATHS, [], "run", metavar="TEMPLATE",
    help="Service templates, which together form one role. Each is looked for in the trees, then in the "
    "working directory. With none, the roles file is read")
CONFIG_DIR = Setting("config_dir", SOURCE_PATH, "", "run", flags=("--config-dir",), metavar="DIR",
    help="A config-download folder. Alone it is the source; beside templates it gives resolved values and "
    "converge")
TEMPLATES = Setting("templates", SOURCE_PATHS, [], "run", flags=("--templates",), metavar="DIR",
    help="The template tree, whose registry, roles and networks load by default, then its overlays")
ENVIRONMENTS = Setting("environments", SOURCE_PATHS, [], "run",
    flags=("-e", "--environment-file"), metavar="ENV",
    help="Environment files, or folders of them. Later ones win")
ENVIRONMENT_DIRECTORIES = Setting("environment_directories", SOURCE_PATHS, [], "run",
    flags=("--environment-directory",), metavar="DIR",
    help="Folders whose `*.yaml` files are read, sorted, before the environment files. With a tree, "
    "`~/.tripleo/environments` comes before them and `$TRIPLEO_ENVIRONMENT_DIRECTORY` after")
PLAN_ENVIRONMENT_FILE = Setting("plan_environment_file", SOURCE_PATH, "", "run",
    flags=("-p", "--plan-environment-file"), metavar="FILE",
    help="In place of the tree's `plan-environment.yaml`")
ANSWERS_FILE = Setting("answers_file", SOURCE_PATH, "", "run", flags=("--answers-file",), metavar="FILE",
    help="A deploy command's answers file. Its environments come first, and its tree, roles and networks "
    "count where nothing else names any")
ROLES_FILE = Setting("roles_file", SOURCE_PATH, "", "run", flags=("-r", "--roles-file"), metavar="FILE",
    help="In place of the tree's `roles_data.yaml`")
NETWORKS_FILE = Setting("networks_file", SOURCE_PATH, "", "run",
    flags=("-n", "--networks-file"), metavar="FILE",
    help="In place of the tree's `network_data.yaml`")
ROLES = Setting("roles", LIST, [], "run", flags=("--role",), metavar="NAME", help="Read only these roles")
PARAMETERS = Setting("parameters", MAP, {}, "run",
    flags=("-P", "--parameter"), metavar="NAME=VALUE", private=True,
    help="Heat parameters, which beat every other value")
MAP_PATHS = Setting("map_paths", MAP, {}, "run", flags=("--map-path",), metavar="OLD=NEW",
    help="Read the paths under each key from the folder that is its value")
OF_SOURCE = _so_far()

# What to plan.
HOSTS = Setting("hosts", PATTERN, "all", "run", flags=("--hosts",), metavar="PATTERN",
    help="The hosts of templates given by name. With a roles file, the variable narrows the run")
EXTERNAL_HOSTS = Setting("external_hosts", PATTERN, "undercloud:Undercloud", "run",
    flags=("--external-hosts",), metavar="PATTERN",
    help="Where the external lists run")
DIALECT = Setting("dialect", one_of("tags", "conditions"), "", "run", flags=("--dialect",),
    help="Whether a task with no step runs never (`tags`) or at every step (`conditions`). By default a list"
    " with any condition on `step` has the second")
MAX_STEP = Setting("max_step", OPTIONAL_NUMBER, None, "run", flags=("--max-step",), metavar="N",
    help="Leave out the steps above this one")
ACCEPT = Setting("accept", LIST, [], "run", flags=("--accept",), metavar="RULE",
    help="Lint rules whose findings may pass")
OF_PLAN = _so_far()
"""With what to read."""
WORKFLOW = Setting("workflow", some_of([*WORKFLOWS, MINOR_UPDATE, FINALIZE.name]), [], "run",
    flags=("--workflow",), metavar="NAME",
    help="Only this workflow. The variable is for the playbooks `plan`, `validate`, `prefetch`, `status` and"
    " `finalize`. The modules call it `workflows`")
OF_READING = _so_far()

# The site.
INVENTORY = Setting("inventory", SOURCE_PATHS, [], "run", flags=("-i", "--inventory"), metavar="FILE",
    help="The inventory. `ansible-playbook` still needs its own `-i`")
TRIPLEO_ANSIBLE = Setting("tripleo_ansible", SOURCE_PATH, "", "run",
    flags=("--tripleo-ansible",), metavar="DIR",
    help="The folder with tripleo-ansible's `roles` and `plugins`, to add to Ansible's paths")
OF_SITE = _since(INVENTORY)

# The schedule.
STRATEGY = Setting("strategy", one_of("lockstep", "rolling"), "", "role", by_role=True, flags=("--strategy",),
    help="`lockstep` or `rolling`. By default the role's tags and services decide")
BATCH = Setting("batch", SIZE, "1", "role", by_role=True, flags=("--batch",), metavar="SIZE",
    help="Hosts in a batch, or a percentage. In an update, the role's `update_serial` replaces the default")
WINDOW = Setting("window", SIZE, "", "role", by_role=True, flags=("--window",), metavar="SIZE",
    help="Hosts under way at once, or a percentage. It replaces `upstep_batch`")
CANARY = Setting("canary", AMOUNT, "1", "role", by_role=True, flags=("--canary",), metavar="SIZE",
    help="Hosts in the first batch, or a percentage")
DOMAIN = Setting("domain", TEXT, "", "role", by_role=True, flags=("--domain",), metavar="VARIABLE",
    help="A host variable, such as `rack`. Hosts go one value at a time")
OF_SCHEDULE = _since(STRATEGY)
"""The flags of `upstep plan -i`."""

# The run.
ID = Setting("id", TEXT, "", "run", flags=("--id",),
    help="Names this upgrade. By default, the workflow's name")
PHASES = Setting("phases", some_of(_PHASES, "_tasks"), [], "run",
    help="Only these lists, named without `_tasks`, and `converge`")
MAX_FAILURES = Setting("max_failures", AMOUNT, "0", "run",
    help="Hosts that may fail in the whole run, or a percentage")
STOP_FILE = Setting("stop_file", FILE, "", "run",
    help="Once this file is on the controller, no further host starts")
STOP_AFTER = Setting("stop_after", TEXT, "", "run", flags=("--stop-after",), metavar="WHAT",
    help="`canary`, or a role, after which no further host starts")
DEADLINE = Setting("deadline", TIME, None, "run", once=True,
    help="An ISO 8601 time, after which no further host starts")
REPORT = Setting("report", FILE, "upstep-report.json", "run",
    help="Where the report is written, on the controller")
TAKE_OVER = Setting("take_over", FLAG, False, "run", once=True, help="Take the locks of another run")
START_OVER = Setting("start_over", FLAG, False, "run", once=True,
    help="Run every step again on a host that is half-way")
ACCEPT_CHANGED_PLAN = Setting("accept_changed_plan", FLAG, False, "run",
    help="Resume although the plan has changed")
ALLOW_PARTIAL_LOCKSTEP = Setting("allow_partial_lockstep", FLAG, False, "run",
    help="Let a limit cut a lockstep role")
APPROVED_DIGEST = Setting("approved_digest", TEXT_BY_KEY, {}, "run",
    help="Refuse any plan but the one with this digest. It may be a map by workflow")
EXPECTED_HOSTS = Setting("expected_hosts", NUMBER, 0, "role", by_role=True,
    help="Refuse a run that has another number of the role's hosts")
PROVIDED = Setting("provided", LIST, [], "run", help="Needs that pre-flight is not to check")
RECONNECT_TIMEOUT = Setting("reconnect_timeout", NUMBER, 60, "run",
    help="Seconds to wait for a host whose link has dropped")
LEAVE_OUT = Setting("leave_out", LIST, [], "run", flags=("--leave-out",), metavar="HOST",
    help="Dead hosts to go on without. They are listed as owed")
SKIP = Setting("skip", SKIPS, [], "run", flags=("--skip",), metavar="HOST:TASK",
    help="What to leave out, each as `HOST:TASK` or `HOST:STAGE`. As text, one on each line")
REASON = Setting("reason", TEXT, "", "run", flags=("--reason",), metavar="TEXT",
    help="Why `upstep_skip` is given")
OF_RUN = _since(ID)

# A host's turn.
PREFETCH = Setting("prefetch", flag_or("only"), True, "host", by_role=True,
    help="Whether to download before any host goes down. With `only`, the run ends there")
FREE_SPACE = Setting("free_space", NUMBER, 1024, "host", by_role=True, help="MiB that prefetch wants free")
TASK_TIMEOUT = Setting("task_timeout", NUMBER, 0, "host", by_role=True,
    help="Seconds for each task of the templates and of converge; 0 for no limit")
CONVERGE = Setting("converge", one_of("none"), "", "host", by_role=True,
    help="With `none`, services restart on the configuration that they have")
CONVERGE_TASKS = Setting("converge_tasks", FILE, "", "host", by_role=True,
    help="A task file that converges the host")
BEFORE_HOST_TASKS = Setting("before_host_tasks", FILE, "", "host", by_role=True,
    help="A task file to run before the host's drain and steps")
AFTER_HOST_TASKS = Setting("after_host_tasks", FILE, "", "host", by_role=True,
    help="A task file to run once the host is healthy")
ON_FAILURE_TASKS = Setting("on_failure_tasks", FILE, "", "host", by_role=True,
    help="A task file to run when the host fails")
HEALTH_PORTS = Setting("health_ports", LIST, [], "host", by_role=True, help="Ports that must answer")
HEALTH_URLS = Setting("health_urls", LINES, [], "host", by_role=True, private=True,
    help="URLs that must answer. As text, one on each line")
HEALTH_COMMANDS = Setting("health_commands", LINES, [], "host", by_role=True, private=True,
    help="Commands that must succeed. As text, one on each line")
HEALTH_SETTLE = Setting("health_settle", NUMBER, 5, "host", by_role=True,
    help="Seconds between two looks at a service. One that has started must last three times as long")
HEALTH_TIMEOUT = Setting("health_timeout", NUMBER, 120, "host", by_role=True,
    help="Seconds for each health check")
MAY_STOP = Setting("may_stop", LIST, [], "host", by_role=True,
    help="Units and containers that the health gate lets stop. `*` stands for any text")
REBOOT = Setting("reboot", FLAG, False, "host", by_role=True,
    help="Reboot the host after converge, whether it needs that or not")
REBOOT_TIMEOUT = Setting("reboot_timeout", POSITIVE, 1800, "host", help="Seconds to wait for it to come back")
STATE_DIR = Setting("state_dir", TEXT, "/var/lib/upstep", "host",
    help="Where the host keeps its journal. It may use `inventory_hostname`")
BECOME = Setting("become", FLAG, True, "host",
    help="Become root on the host. The external lists never do, as in TripleO")
GATHER_SUBSET = Setting("gather_subset", LIST, ["all"], "host", help="The facts that pre-flight gathers")
DRIVERS = Setting("drivers", LIST, [], "host", by_role=True,
    help="The host's drivers, or `none`. By default the role's services decide")
DRIVER_TIMEOUT = Setting("driver_timeout", NUMBER, 600, "host", by_role=True,
    help="Seconds for each of a driver's stages")
OF_TURN = _since(PREFETCH)

# Undo.
PREVIOUS_CONFIG_DIR = Setting("previous_config_dir", SOURCE_PATH, "", "run",
    flags=("--previous-config-dir",), metavar="DIR",
    help="The config-download folder that the hosts were on before the update")
UNDO_PACKAGES = Setting("undo_packages", FLAG, True, "host", flags=("--undo-packages",), metavar="true|false",
    help="With `false`, only containers and configuration go back")
OF_UNDO = _since(PREVIOUS_CONFIG_DIR)

# The cluster drivers.
PACEMAKER_EXEC = Setting("pacemaker_exec", COMMAND, "", "host", private=True,
    help="What to put before Pacemaker's tools")
GALERA_EXEC = Setting("galera_exec", COMMAND, "", "host", private=True,
    help="What to put before Galera's client")
RABBITMQ_EXEC = Setting("rabbitmq_exec", COMMAND, "", "host", private=True,
    help="What to put before RabbitMQ's tools")
HAPROXY_EXEC = Setting("haproxy_exec", COMMAND, "", "host", private=True,
    help="What to put before the commands for HAProxy")
CEPH_EXEC = Setting("ceph_exec", COMMAND, "", "host", private=True,
    help="What to put before the commands for Ceph")
SWIFT_EXEC = Setting("swift_exec", COMMAND, "", "host", private=True,
    help="What to put before the commands that read Swift's configuration and ask its servers")
FENCING = Setting("fencing", one_of("suspend", "keep"), "", "host", by_role=True,
    help="Needed if Pacemaker's fencing is on: `suspend` turns it off during each host's turn, and `keep` "
    "leaves it on")
HAPROXY_DRAIN_TIMEOUT = Setting("haproxy_drain_timeout", NUMBER, 30, "host", by_role=True,
    help="Seconds to wait for sessions. Pooled connections never end, so the run then goes on with a note")
HAPROXY_SINGLE_BACKENDS = Setting("haproxy_single_backends", REGEX, "redis|ovn_|ceph_dashboard", "host",
    help="A regular expression for the start of the backends in which only a leader is up. They are left "
    "alone")
OF_CLUSTERS = _since(PACEMAKER_EXEC)

# Nova.
NOVA = Setting("nova", FLAG, False, "host", help="Switch on nova's stages")
NOVA_CLOUD = Setting("nova_cloud", TEXT, "", "host",
    help="A cloud in `clouds.yaml`. Without one, the `OS_*` variables are read")
NOVA_PIN = Setting("nova_pin", TEXT, "", "host",
    help="The compute pin, unless a template sets one. By default it is `auto`")
NOVA_TARGET_RELEASE = Setting("nova_target_release", RELEASE, "", "host",
    help="A release's name, date or major version")
NOVA_MIGRATE = Setting("nova_migrate", FLAG, False, "host",
    help="Live-migrate a compute's servers. A `reboot` always does")
NOVA_MIGRATE_PARALLEL = Setting("nova_migrate_parallel", POSITIVE, 1, "host",
    help="Servers that move at a time")
NOVA_LEAVE_STOPPED = Setting("nova_leave_stopped", FLAG, False, "host",
    help="Let stopped and suspended servers stay")
NOVA_DRAIN_TIMEOUT = Setting("nova_drain_timeout", POSITIVE, 3600, "host",
    help="Seconds for emptying a compute")
NOVA_HEALTH_TIMEOUT = Setting("nova_health_timeout", POSITIVE, 300, "host",
    help="Seconds to wait until nova calls a service up")
NOVA_POLL_INTERVAL = Setting("nova_poll_interval", POSITIVE, 2, "host",
    help="Seconds between two questions to nova")
NOVA_DB_SYNC = Setting("nova_db_sync", FLAG, True, "host", help="Whether Upstep syncs the schemas")
NOVA_MIGRATION_ROWS = Setting("nova_migration_rows", POSITIVE, 1000, "host",
    help="Rows for each run of the online migrations")
NOVA_MIGRATION_RUNS = Setting("nova_migration_runs", POSITIVE, 1000, "host",
    help="The most runs of the online migrations")
NOVA_CONTROL_HOST = Setting("nova_control_host", TEXT, "", "run",
    help="Where service records are read and database records kept. By default, the first of the group "
    "`nova_conductor` or `Controller` that runs nova's API")
NOVA_HOST = Setting("nova_host", TEXT, "", "host",
    help="The host's name in nova. By default, what its nova says")
NOVA_EXEC = Setting("nova_exec", COMMAND, "", "host", private=True,
    help="What to put before nova's commands. By default, `podman exec` or `docker exec` of the service's "
    "container")
NOVA_MANAGE = Setting("nova_manage", COMMAND, "nova-manage", "host", help="The nova-manage command")
NOVA_STATUS = Setting("nova_status", COMMAND, "nova-status", "host", help="The nova-status command")
NOVA_PYTHON = Setting("nova_python", COMMAND, "", "host",
    help="Nova's interpreter. By default, that of nova-manage")
NOVA_API_UNIT = Setting("nova_api_unit", TEXT, "", "host",
    help="The unit of an API that runs under a web server, such as `httpd`")
NOVA_ACCEPT_DOWN = Setting("nova_accept_down", LIST, [], "run", help="Dead computes to let pass")
NOVA_ACCEPT_GAP = Setting("nova_accept_gap", FLAG, False, "run", help="Let too wide a version gap pass")
NOVA_ACCEPT_STATUS = Setting("nova_accept_status", FLAG, False, "host",
    help="Let a failure of nova-status pass")
NOVA_ACCEPT_UNTOUCHED = Setting("nova_accept_untouched", FLAG, False, "run",
    help="Let `finalize` pass hosts that Upstep has not upgraded")
OF_NOVA = _since(NOVA)
# fmt: on

TABLE = {setting.variable: setting for setting in _so_far()}

PLANNED_WORKFLOWS = replace(
    WORKFLOW,
    name="workflows",
    type=some_of([*WORKFLOWS, MINOR_UPDATE]),
    default=list(WORKFLOWS),
    help="The workflows to plan. One in which no role has a task is left out",
)
OF_REQUEST = [*OF_PLAN, PLANNED_WORKFLOWS]
"""The options of the modules, and of the commands that make a plan."""
