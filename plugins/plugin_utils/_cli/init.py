"""Write the site file, from a deploy command or a config-download folder. No host is touched."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Collection, Iterator
from datetime import date
from pathlib import Path
from typing import Any

from ...module_utils._base.errors import UpstepError
from ...module_utils._base.files import write_atomically
from ...module_utils._base.yaml_text import dump, inert
from ...module_utils._model import settings
from ...module_utils._model.settings_types import Setting
from ...module_utils._plan.syntax.catalogue import TRIPLEO_ANSIBLE
from .flags import add_flags, options_from, variables_from
from .planning import add_plan_options, compile_from
from .site_file import NAME

_HEADING = "---\n# Every upstep command reads this file, and so does `ansible-playbook -e @FILE`.\n"
_INVENTORIES = ("tripleo-ansible-inventory.yaml", "inventory.yaml", "inventory.yml", "inventory")
_TRIPLEO_ANSIBLE = (Path(sys.prefix, "share/ansible"), Path("/usr/share/ansible"))
_OWN = (settings.INVENTORY, settings.TRIPLEO_ANSIBLE, settings.ID, settings.PREVIOUS_CONFIG_DIR)


def configure(parser: argparse.ArgumentParser) -> None:
    add_plan_options(parser)
    add_flags(parser.add_argument_group("the site"), _OWN)


def run(args: argparse.Namespace) -> int:
    path = Path(args.site_file or NAME)
    if path.exists():
        raise UpstepError(f"{path} is already there.", fix="Edit it, remove it, or give another --site-file.")
    # So that a source that cannot be read is never written down.
    plan = compile_from(args, placeholders=True).plan
    providers = {need.provider for procedure in plan.procedures for need in procedure.needs}
    values = variables_from(args, [*settings.OF_PLAN, *_OWN])
    if args.workflows:
        values[settings.WORKFLOW.variable] = options_from(args, [settings.PLANNED_WORKFLOWS])["workflows"]
    folder = values.get(settings.CONFIG_DIR.variable)
    found: dict[Setting[Any], Any]
    found = {settings.INVENTORY: _inventory(folder), settings.TRIPLEO_ANSIBLE: folder and _tripleo_ansible()}
    values |= {it.variable: str(place) for it, place in found.items() if place and it.variable not in values}
    values = {name: _absolute(settings.TABLE[name], value) for name, value in values.items()}
    try:
        write_atomically(path, (_HEADING + dump(inert(values))).encode())
    except OSError as error:
        raise UpstepError(
            f"{path} cannot be written: {error.strerror}.", fix="Correct --site-file."
        ) from None
    print(f"Wrote {path}.")
    print(*(f"Still missing: {text}" for text in _missing(values, providers)), "Next: upstep plan", sep="\n")
    return 0


def _inventory(folder: str | None) -> Path | None:
    # From Wallaby on, it lies beside config-download/STACK.
    homes = [Path(folder), *Path(folder).absolute().parents[:2]] if folder else []
    places = [*(home / _INVENTORIES[0] for home in homes), *map(Path, _INVENTORIES)]
    return next(filter(Path.exists, places), None)


def _tripleo_ansible() -> Path | None:
    return next((home for home in _TRIPLEO_ANSIBLE if any(home.glob("*roles/tripleo[-_]*"))), None)


def _absolute(setting: Setting[Any], value: Any) -> Any:
    """The commands then work from any folder. What is looked for in the trees stays as it is."""
    if "path" not in (setting.type.option, setting.type.elements):
        return value
    if isinstance(value, list):
        return [_absolute(setting, item) for item in value]
    return str(Path(value).absolute()) if Path(value).exists() else value


def _missing(values: dict[str, Any], providers: Collection[str]) -> Iterator[str]:
    if settings.INVENTORY.variable not in values:
        yield "upstep_inventory. `tripleo-ansible-inventory --static-yaml-inventory FILE` writes one."
    if TRIPLEO_ANSIBLE in providers and settings.TRIPLEO_ANSIBLE.variable not in values:
        yield "upstep_tripleo_ansible, the folder that has tripleo-ansible's roles and plugins."
    if not values.keys() & {settings.CONFIG_DIR.variable, settings.SERVICES.variable}:
        yield "upstep_config_dir, which `openstack overcloud config download` writes, or your own converge."
    if settings.ID.variable not in values:
        yield f'upstep_id, a new name for each update, such as "{date.today():%Y-%m}".'
