"""Have Ansible load a task file ahead of time: one that it cannot load ends a run past every rescue."""

from __future__ import annotations

from typing import Any

from ansible import template
from ansible.errors import AnsibleError
from ansible.playbook.block import Block
from ansible.playbook.helpers import load_list_of_blocks
from ansible.playbook.task_include import TaskInclude

from ...module_utils._base.errors import UpstepError

_TRUSTED = {"trusted_as_template": True} if hasattr(template, "trust_as_template") else {}


def parse_task_file(task: Any, loader: Any, path: str) -> None:
    """``task`` is any task of the running play."""
    play = task.get_play()
    context = {"variable_manager": task.get_variable_manager(), "loader": loader}
    try:
        tasks = loader.load_from_file(path, **_TRUSTED) or []
        if not isinstance(tasks, list):
            raise AnsibleError("it is not a list of tasks")
        # As under the include that will run it, so that relative imports start at the file's folder.
        include = TaskInclude.load({"include_tasks": path}, block=Block(play=play), **context)
        load_list_of_blocks(tasks, play, parent_block=include, **context)
    except AnsibleError as error:
        # The rest of the message quotes the file, which may hold a secret.
        cause = str(error.message).partition("\n")[0]
        raise UpstepError(
            f"Ansible cannot load {path}: {cause}", fix="Correct it, or install what it uses."
        ) from None
