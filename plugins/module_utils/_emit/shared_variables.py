"""A folder's files of variables list the whole fleet, and its playbooks have each host load a copy."""

from __future__ import annotations

import re
from dataclasses import replace

from .._base.yaml_text import has_jinja
from .._plan.model import Placed

_FOLDER = re.compile(r"\{\{\s*playbook_dir\s*\}\}")
_UNLESS_CHECKING = re.compile(r"not ansible_check_mode\s*(\|\s*bool)?")


def loaded_once(placed: Placed) -> Placed:
    """With run_once, Ansible reads the file once and gives all the play's hosts the same values."""
    task = placed.task
    same_for_all = (
        task.action == "include_vars"
        and task.keywords.keys() <= {"no_log"}
        and all(_UNLESS_CHECKING.fullmatch(str(clause)) for clause in placed.when)
        and "hash_behaviour" not in str([task.free_form, task.arguments])
        and not any(
            has_jinja(_FOLDER.sub("", str(value))) for value in (task.free_form, *task.arguments.values())
        )
    )
    once = replace(task, keywords={**task.keywords, "run_once": True})
    return replace(placed, task=once) if same_for_all else placed
