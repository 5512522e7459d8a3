"""Take over the running of one play from ansible-playbook, so that Upstep's schedule picks its hosts.

`serial` cannot slide, and Ansible ends the playbook when a whole batch is lost. Only a lookup in a play's
``hosts`` can step in: it alone runs in the main process, just as the play starts.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from ansible import context, release
from ansible.errors import AnsibleError
from ansible.executor.playbook_executor import PlaybookExecutor
from ansible.executor.task_queue_manager import AnsibleEndPlay
from ansible.plugins.loader import add_all_plugin_dirs, strategy_loader
from ansible.utils.display import Display
from ansible.utils.vars import load_options_vars

from ...module_utils._base.errors import UpstepError
from ...module_utils._rollout.schedule.conductor import Interrupted


class _AlreadyRun(list[Any]):
    """No batch is left, and yet Ansible must not say that no host matched."""

    def __len__(self) -> int:
        return 1


def check_seams() -> None:
    free = strategy_loader.get("free", class_only=True)
    if not (hasattr(PlaybookExecutor, "_get_serialized_batches") and hasattr(free, "get_hosts_left")):
        raise UpstepError(
            f"This Upstep cannot schedule hosts on ansible-core {release.__version__}.", fix="Upgrade Upstep."
        )


def take_over_next_play(direct: Callable[[Play], Sequence[str]]) -> None:
    """``direct`` runs the play as often as it likes. The hosts that it returns then run it as usual."""
    original = PlaybookExecutor._get_serialized_batches

    def batches(executor: Any, play: Any) -> list[Any]:
        PlaybookExecutor._get_serialized_batches = original
        hosts = list(direct(Play(executor, play)))
        play.hosts = hosts or play.hosts
        return [list(map(executor._inventory.get_host, hosts))] if hosts else _AlreadyRun()

    PlaybookExecutor._get_serialized_batches = batches


class Play:
    def __init__(self, executor: Any, play: Any) -> None:
        self._play, self._queue, self._inventory, self._loader = (
            play,
            executor._tqm,
            executor._inventory,
            executor._loader,
        )
        self.title = str(play.name)

    def run_from(self, folder: str) -> None:
        """It becomes playbook_dir, with its variables, roles, plugins and files, for this play."""
        self._loader.set_basedir(folder)
        add_all_plugin_dirs(folder)

    def add_groups(self, groups: Mapping[str, Sequence[str]]) -> None:
        """No module makes a group without a host."""
        for group, hosts in groups.items():
            self._inventory.add_group(group)
            for host in hosts:
                self._inventory.add_host(host, group)
        self._inventory.reconcile_inventory()

    def set_limit(self, limit: str | None) -> None:
        """Of ansible_limit, which no variable can override. None brings back what --limit said."""
        options = load_options_vars(release.__version__)
        options["ansible_limit"] = limit or context.CLIARGS.get("subset")
        if options["ansible_limit"] is None:
            del options["ansible_limit"]

    def has_lost(self, host: str) -> bool:
        return host in self._queue._unreachable_hosts

    def revive_failed_hosts(self) -> None:
        self._queue.clear_failed_hosts()

    def say(self, text: str) -> None:
        Display().display(text)

    def run_anywhere(self, hosts: Sequence[str]) -> list[str]:
        """One of these that is left, or else this machine, whatever --limit says."""
        self.revive_failed_hosts()
        if left := [host for host in hosts if not self.has_lost(host)]:
            return left[:1]
        self._inventory.subset(None)
        self._queue._unreachable_hosts.pop("localhost", None)
        return ["localhost"]

    def play(self, title: str, hosts: Sequence[str], peers: Sequence[str], strategy: str = "linear") -> None:
        play = self._play.copy()
        # Core 2.16 reads a play's name as a template.
        play.name, play.strategy = title.replace("{", "("), strategy
        # As one pattern, since Ansible would template and parse each item of a list, at every turn.
        play.hosts = [",".join(peers)]
        self._inventory.restrict_to_hosts(list(map(self._inventory.get_host, hosts)))
        try:
            with suppress(AnsibleEndPlay), interruptible(self._queue.terminate):
                self._queue.run(play=play)
        except AnsibleError as error:
            # The rest of the message quotes the file, which may hold a secret.
            raise Interrupted(f"Ansible cannot go on: {str(error).partition(os.linesep)[0]}") from None
        finally:
            self._queue._terminated = False

    def play_window(
        self, title: str, hosts: Sequence[str], peers: Sequence[str], follow: Callable[[str], list[str]]
    ) -> None:
        """The strategy `free` asks at every turn which hosts are left. It is told only of those under way."""
        under_way, ended = follow(""), list[str]()
        size = len(under_way)

        def hosts_left(strategy: Any, iterator: Any) -> list[Any]:
            nonlocal under_way, size
            for name in list(under_way):
                task = iterator.get_next_task_for_host(self._inventory.get_host(name), peek=True)[1]
                if self.has_lost(name) or not (task or strategy._blocked_hosts.get(name)):
                    ended.append(name)
                    under_way = follow(name)
            # It keeps an index into the list, which therefore must not shrink.
            size = max(size, len(under_way))
            return list(map(self._inventory.get_host, [*under_way, *ended[: size - len(under_way)]]))

        free = strategy_loader.get("free", class_only=True)
        free.get_hosts_left = hosts_left
        try:
            self.play(title, hosts, peers, "free")
        finally:
            del free.get_hosts_left


@contextmanager
def interruptible(end_play: Callable[[], None]) -> Iterator[None]:
    """Ctrl-C and `kill` both end in KeyboardInterrupt, so that locks are released and the summary is written.

    It is raised wherever Ansible happens to be, which may swallow it, or trip over it and raise another.
    """
    main, received = os.getpid(), False

    def interrupt(number: int, frame: object) -> None:
        nonlocal received
        if os.getpid() == main:
            received = True
            end_play()
            raise KeyboardInterrupt
        signal.signal(number, signal.SIG_DFL)
        os.kill(os.getpid(), number)

    heeded = [it for it in (signal.SIGINT, signal.SIGTERM) if signal.getsignal(it) != signal.SIG_IGN]
    before = {number: signal.signal(number, interrupt) for number in heeded}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)
        if received:
            raise KeyboardInterrupt from None
