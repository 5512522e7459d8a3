"""A misspelt variable would leave its default in force, and say nothing."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from difflib import get_close_matches

from ..._model.drivers import Driver, own_drivers

_PREFIX = "upstep_"
VARIABLES = frozenset(
    """accept accept_changed_plan after_host_tasks allow_partial_lockstep answers_file approved_digest batch
    become before_host_tasks canary config_dir converge converge_tasks deadline dialect domain driver_timeout
    drivers environment_directories environments expected_hosts external_hosts free_space gather_subset
    health_commands prefetch
    health_ports health_settle health_timeout health_urls hosts id map_paths max_failures max_step
    networks_file on_failure_tasks parameters phases plan_environment_file provided reboot reboot_timeout
    report roles roles_file services start_over state_dir stop_file strategy take_over task_timeout templates
    window workflow""".split()
)
_SET_BY_UPSTEP = ("default_", "journal", "plan_pins", "role_services", "run", "secret_", "summary")


def misspelt(names: Iterable[str], drivers: Iterable[Driver]) -> Iterator[str]:
    known = {_PREFIX + name for name in VARIABLES}
    for driver in (*own_drivers().values(), *drivers):
        known.update(driver.facts.get("variables", ()), [driver.facts.get("switch", "")])
    for name in sorted({name for name in map(str, names) if name.lower().startswith(_PREFIX)} - known):
        own = name.removeprefix(_PREFIX)
        if not any(
            own == other or (other.endswith("_") and own.startswith(other)) for other in _SET_BY_UPSTEP
        ):
            nearest = get_close_matches(name.lower(), sorted(known), n=1, cutoff=0)
            yield f"Upstep has no variable {name}, and ignores it. The nearest is {nearest[0]}."
