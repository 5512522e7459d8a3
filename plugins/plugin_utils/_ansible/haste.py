"""Time that Ansible would lose between tasks. Nothing here changes what a task does or answers."""

from __future__ import annotations

import shlex
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partialmethod
from typing import Any

from ansible.errors import AnsibleConnectionFailure
from ansible.plugins.loader import action_loader, filter_loader, test_loader

_LONGEST_WAIT = 60
_SHARE_OF_RETRIES = 0.1
_WATCH = """n={tenths} running='^[{{]"started": (1|true), "finished": (0|false)'
while [ $((n -= 1)) -ge 0 ] && grep -Eqs "$running" {file}; do sleep 0.1; done"""
_watched: set[str] = set()
"""By this worker, which keeps its task through all the retries."""


@contextmanager
def hastened() -> Iterator[None]:
    # Or else each task's worker would import them anew.
    filter_loader.get("bool"), test_loader.get("succeeded"), action_loader.get("normal", class_only=True)
    names = ("async_status", "ansible.builtin.async_status")
    with ExitStack() as stack:
        for action in {action_loader.get(name, class_only=True) for name in names}:
            stack.callback(setattr, action, "run", action.run)
            action.run = partialmethod(_watch_first, action.run)
        yield


def _watch_first(action: Any, run: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    """A task that polls a job sleeps through its end. The host can tell at once."""
    task = action._task
    if task.until and not task.timeout and (job := task.args.get("jid")) and job not in _watched:
        _watched.add(job)
        seconds = min(_LONGEST_WAIT, _SHARE_OF_RETRIES * (task.retries or 0) * task.delay)
        with suppress(AnsibleConnectionFailure):
            file = shlex.quote(f"{action._get_async_dir()}/{job}")
            script = _WATCH.format(tenths=int(seconds * 10), file=file)
            action._low_level_execute_command(shlex.join(["sh", "-c", script]))
    return run(action, *arguments, **options)
