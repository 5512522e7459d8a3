"""Take over the running of one play from ansible-playbook, so that Upstep's schedule picks its hosts.

`serial` cannot slide, and Ansible ends the playbook when a whole batch is lost. Only a lookup in a play's
``hosts`` can step in: it alone runs in the main process, just as the play starts.
"""

from __future__ import annotations

import os
import signal
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

from ansible import context, release
from ansible.errors import AnsibleError
from ansible.executor.playbook_executor import PlaybookExecutor
from ansible.executor.task_queue_manager import AnsibleEndPlay
from ansible.plugins.loader import add_all_plugin_dirs, strategy_loader
from ansible.utils.context_objects import CLIArgs
from ansible.utils.display import Display
from ansible.utils.vars import load_options_vars

from ...module_utils._base.errors import UpstepError
from ...module_utils._rollout.events import OK, Event
from ...module_utils._rollout.player import Turn
from .configuration import add_plugin_paths
from .haste import hastened
from .hearing import OUTCOMES, event_of, stage_of
from .signals import Signals

_PLAYS_HOSTS = ("ansible_play_hosts_all", "ansible_play_hosts", "ansible_play_batch", "play_hosts")


class _AlreadyRun(list[Any]):
    """No batch is left, and yet Ansible must not say that no host matched."""

    def __len__(self) -> int:
        return 1


def unsupported(what: str) -> UpstepError:
    return UpstepError(
        f"This Upstep cannot schedule hosts on ansible-core {release.__version__}: {what}.",
        fix="Upgrade Upstep, or use an earlier ansible-core.",
    )


def take_over_next_play(direct: Callable[[Play], None]) -> None:
    """``direct`` runs the play as often as it likes. Whether it was ever called, the caller must check."""
    original = getattr(PlaybookExecutor, "_get_serialized_batches", None)

    def batches(executor: Any, ansibles: Any) -> list[Any]:
        PlaybookExecutor._get_serialized_batches = original
        play = Play(executor, ansibles)
        with play.borrowed():
            direct(play)
        return _AlreadyRun()

    PlaybookExecutor._get_serialized_batches = batches


@contextmanager
def _replaced(owner: Any, name: str, method: Callable[..., Any]) -> Iterator[None]:
    """For a method that ``owner`` has from its class, or inherits."""
    setattr(owner, name, method)
    try:
        yield
    finally:
        delattr(owner, name)


class Play:
    def __init__(self, executor: Any, play: Any) -> None:
        self._play, self._queue, self._inventory = play, executor._tqm, executor._inventory
        self._loader, self._variables = executor._loader, executor._variable_manager
        self._signals, self._trouble = Signals(), ""
        self._workers: dict[str, Any] = {}
        self.on_event: Callable[[str, Event], None] = lambda host, event: None

    @contextmanager
    def borrowed(self) -> Iterator[None]:
        """Afterwards only the operator's own plays have failed hosts. The summary fails for the run."""
        queue = self._queue
        before = dict(queue._failed_hosts), dict(queue._unreachable_hosts)
        send = queue.send_callback

        def hear(callback: str, *arguments: Any, **options: Any) -> None:
            self._hear(callback, arguments, options)
            send(callback, *arguments, **options)

        try:
            with self._signals.heeded(), hastened(), _replaced(queue, "send_callback", hear):
                yield
        finally:
            queue._failed_hosts, queue._unreachable_hosts = before
            self.set_limit(None)

    def _hear(self, callback: str, arguments: Sequence[Any], options: Mapping[str, Any]) -> None:
        if callback in OUTCOMES:
            host, event = event_of(callback, arguments[0], ignore_errors=bool(options.get("ignore_errors")))
            # Each worker that is kept holds two file descriptors.
            self._workers.pop(host, None)
            self.on_event(host, event)
        elif callback == "v2_runner_on_start":
            _stand_somewhere()
            for worker in (it for it in self._queue._workers if it and it.pid is None):
                # The newest cores close one that has ended, and its exit status would go with that.
                worker.close = lambda: None
                self._workers[arguments[0].name] = worker
        elif callback == "v2_playbook_on_task_start" and arguments[0].action.rpartition(".")[2] == "meta":
            # It has no result, and may end the play for any host.
            task = arguments[0]
            what = str(task.args.get("_raw_params"))
            if what.startswith("end_") and stage_of(task):
                self.on_event("", Event(str(task.name or "meta"), OK, stage_of(task), f"meta: {what}"))

    @property
    def interruption(self) -> str:
        return self._signals.interruption or self._trouble

    @property
    def stop(self) -> str:
        return self._signals.stop

    def run_from(self, folder: str) -> None:
        self._loader.set_basedir(folder)
        add_all_plugin_dirs(folder)

    def add_plugins(self, tripleo_ansible: str, config_dir: str) -> None:
        add_plugin_paths(tripleo_ansible, config_dir)

    @contextmanager
    def afresh(self, tags: Collection[str]) -> Iterator[None]:
        options = load_options_vars(release.__version__)
        caches = (self._variables._nonpersistent_fact_cache, self._variables._vars_cache)
        kept = [{host: dict(values) for host, values in cache.items()} for cache in caches]
        before = context.CLIARGS, self._play.only_tags, options["ansible_run_tags"]
        # Each copy of a play reads the command line again.
        context.CLIARGS = CLIArgs({**context.CLIARGS, "tags": sorted(tags)})
        self._play.only_tags, options["ansible_run_tags"] = set(tags), sorted(tags)
        try:
            yield
        finally:
            context.CLIARGS, self._play.only_tags, options["ansible_run_tags"] = before
            for cache, values in zip(caches, kept, strict=True):
                cache.clear()
                cache.update(values)

    def add_groups(self, groups: Mapping[str, Sequence[str]]) -> None:
        """No module makes a group without a host."""
        for group, hosts in groups.items():
            self._inventory.add_group(group)
            for host in hosts:
                self._inventory.add_host(host, group)
        self._inventory.reconcile_inventory()

    def set_limit(self, limit: str | None) -> None:
        """No variable can override ansible_limit. None brings back what --limit said."""
        options = load_options_vars(release.__version__)
        options["ansible_limit"] = limit or context.CLIARGS.get("subset")
        if options["ansible_limit"] is None:
            del options["ansible_limit"]

    def has_lost(self, host: str) -> bool:
        return host in self._queue._unreachable_hosts

    def try_again(self, host: str) -> None:
        self._queue._unreachable_hosts.pop(host, None)

    def has_no_worker(self, host: str) -> bool:
        return bool(getattr(self._workers.get(host), "exitcode", None))

    def say(self, text: str) -> None:
        Display().display(text)

    def play(self, turn: Turn) -> None:
        self._run(turn, "linear")

    def play_window(self, turn: Turn, follow: Callable[[str], list[str]]) -> None:
        """The strategy `free` asks at every turn which hosts are left. It is told only of those under way."""
        under_way, ended, asked = follow(""), list[str](), False
        size = len(under_way)

        def hosts_left(strategy: Any, iterator: Any) -> list[Any]:
            nonlocal under_way, size, asked
            asked = True
            for name in list(under_way):
                task = iterator.get_next_task_for_host(self._inventory.get_host(name), peek=True)[1]
                if self.has_no_worker(name):
                    # Its result will never come, and the strategy would wait for it.
                    self._queue._unreachable_hosts[name] = True
                if self.has_lost(name) or not (task or strategy._blocked_hosts.get(name)):
                    ended.append(name)
                    under_way = follow(name)
            if not under_way:
                self._queue.terminate()
            # It keeps an index into the list, which therefore must not shrink.
            size = max(size, len(under_way))
            return list(map(self._inventory.get_host, [*under_way, *ended[: size - len(under_way)]]))

        with _replaced(strategy_loader.get("free", class_only=True), "get_hosts_left", hosts_left):
            self._run(turn, "free")
        if not (asked or self.interruption):
            self._trouble = str(unsupported("its strategy `free` takes no list of hosts"))

    def _run(self, turn: Turn, strategy: str) -> None:
        play, queue = self._play.copy(), self._queue
        # Core 2.16 reads a play's name as a template.
        play.name, play.strategy = turn.title.replace("{", "("), strategy
        # As one pattern, since Ansible would template and parse each item of a list, at every turn.
        play.hosts = [",".join(turn.peers or turn.hosts)]
        self._inventory.restrict_to_hosts(list(map(self._inventory.get_host, turn.hosts)))
        queue.clear_failed_hosts()
        self._workers.clear()
        _stand_somewhere()
        try:
            with ExitStack() as stack, suppress(AnsibleEndPlay):
                if turn.past_the_limit:
                    stack.callback(self._inventory.subset, context.CLIARGS.get("subset"))
                    self._inventory.subset(None)
                if turn.whole_stages:
                    stack.enter_context(self._with_whole_play(turn.whole_stages, turn.everyone))
                self._signals.end_play = None if turn.to_its_end else self._end_play
                if turn.to_its_end or not self.interruption:
                    queue.run(play=play)
        except (AnsibleError, OSError) as error:
            # The rest of the message quotes the file, which may hold a secret.
            self._trouble = self._trouble or f"Ansible cannot go on: {str(error).partition(os.linesep)[0]}"
        finally:
            self._signals.end_play, queue._terminated = None, False

    def _end_play(self) -> None:
        self._queue.terminate()
        for worker in getattr(self._queue, "_workers", ()):
            if worker and worker.pid and worker.exitcode is None:
                with suppress(ProcessLookupError):
                    os.kill(worker.pid, signal.SIGTERM)

    @contextmanager
    def _with_whole_play(self, stages: Collection[str], hosts: Sequence[str]) -> Iterator[None]:
        """No variable can override the play's hosts either."""
        original, calls = getattr(self._variables, "_get_magic_variables", dict), 0

        def magic(*arguments: Any, **options: Any) -> Any:
            nonlocal calls
            calls += 1
            values, task = original(*arguments, **options), options.get("task")
            if task is not None and stage_of(task) in stages:
                values.update({name: list(hosts) for name in _PLAYS_HOSTS if name in values})
            return values

        with _replaced(self._variables, "_get_magic_variables", magic):
            self._variables.get_vars(play=self._play)
            if not calls:
                raise unsupported("it cannot be told a play's hosts")
            yield


def _stand_somewhere() -> None:
    """Ansible's workers fail in a working directory that has been deleted."""
    try:
        Path.cwd()
    except FileNotFoundError:
        os.chdir("/")
