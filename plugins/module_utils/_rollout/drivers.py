"""Which drivers a host gets."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from .._base.errors import UpstepError
from .._model import settings
from .._model.drivers import ENTRY_POINTS, Driver, own_drivers
from .._model.manifest import RoleEntry
from .controller import Controller
from .variables import Variables


def driver_names(variables: Variables, role: str, called_for: Iterable[str] = ()) -> list[str]:
    """upstep_drivers, by default what the services call for. A driver's switch adds its name to that."""
    given = variables.given(settings.DRIVERS, role=role)
    names = list(called_for if given is None else given)
    switches = {name: own.facts["switch"] for name, own in own_drivers().items() if "switch" in own.facts}
    names += [name for name, switch in switches.items() if variables.read(settings.TABLE[switch])]
    return [name for name in dict.fromkeys(names) if name != "none"]


def drivers_for(
    role: RoleEntry, variables: Variables, controller: Controller, *, rolls: bool
) -> Iterator[Driver]:
    own = own_drivers()
    for name in driver_names(variables, role["name"], role["drivers"]):
        if name not in own:
            yield _of_the_site(name, controller)
        # In lockstep the tasks stop whole clusters on purpose.
        elif rolls or own[name].facts.get("lockstep"):
            yield own[name]


def _of_the_site(name: str, controller: Controller) -> Driver:
    folder = controller.role_folder(name)
    if folder is None or not any(map(Driver(name, name, folder).has, ENTRY_POINTS)):
        raise UpstepError(
            f"upstep_drivers has '{name}', which is no role with a task file such as leave.yml.",
            fix=f"Name a role on Ansible's roles path, or one of: {', '.join(sorted(own_drivers()))}, none.",
        )
    return Driver(name, name, folder)
