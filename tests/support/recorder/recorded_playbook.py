"""ansible-playbook, with every action replaced by a note in $TRACE_FOLDER/HOST.jsonl.

The swap is made where Ansible picks a task's action, so no include or role can get round it, and the tasks
stay as they are written. Only the actions named below are real, and only Upstep's own may start a process.
"""

import json
import os
import sys
from pathlib import Path

import answers
from ansible.cli.playbook import main
from ansible.executor.task_executor import TaskExecutor
from ansible.plugins.action import ActionBase

PROJECT = Path(__file__).resolve().parents[3]
TRACES = Path(os.environ["TRACE_FOLDER"])
FAILING = os.environ.get("TRACE_FAILING")
"""How the names of the tasks that are to fail begin."""
VARIABLES = {"set_fact", "include_vars"}
JOURNAL = {"run_control", "host_journal"}
BOOKKEEPING = {*VARIABLES, *JOURNAL, "add_host", "set_stats", "fail", "assert", "debug"}
MARK = "UPSTEP_RUN"
REACHING_OUT = {"subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "socket.getaddrinfo"}

real_action = TaskExecutor._get_action_handler_with_module_context
real_run = TaskExecutor.run


def module_of(task):
    return task.action.rpartition(".")[2]


def is_upsteps(task):
    path = Path(task.get_path().rpartition(":")[0]).resolve()
    in_project = any(path.is_relative_to(PROJECT / name) for name in ("roles", "playbooks"))
    # A run writes such a file from the entries of turn.yml.
    return in_project or path.match("turn-*.yml")


class Recorder(ActionBase):
    real = None

    def run(self, tmp=None, task_vars=None):
        task, host = self._task, task_vars["inventory_hostname"]
        module, yes = module_of(task), is_upsteps(task) or task_vars.get("answers_yes", False)
        if module == "gather_facts" or (module == "setup" and is_upsteps(task)):
            return answers.facts(host, task_vars.get("answers_yes", False))
        event = {
            "name": task.name,
            "module": module,
            "upsteps": is_upsteps(task),
            "arguments": task.args,
            "step": self._templar.template(task_vars.get("step")),
            "release": task_vars.get("release"),
            "delegate_to": task.delegate_to,
            "become": bool(task.become),
            "environment": {
                key: value for part in task.environment or () for key, value in part.items() if key != MARK
            },
        }
        if module == "stand_in_role":
            event["arguments"] = {**task.args, **self._given_to_role()}
        with (TRACES / f"{host}.jsonl").open("a") as trace:
            print(json.dumps(event, default=str), file=trace)
        # The made-up answer must neither fail the task nor be waited for.
        task.failed_when, task.until, task.retries, task.async_val = [], [], None, 0
        if module == "stat" and task.delegate_to == "localhost":
            yes = Path(self._loader.get_basedir(), task.args["path"]).exists()
        if self.real:
            return self.real.run(task_vars=task_vars)
        if not FAILING or is_upsteps(task):
            return answers.result(yes)
        # As a command does, it repeats what it was given.
        echo = json.dumps(task.args, default=str)
        failure = {"failed": True, "rc": 1, "stderr": echo} if task.name.startswith(FAILING) else {}
        return {**answers.result(yes), "cmd": echo, **failure}

    def _given_to_role(self):
        include = self._task._parent
        while include and not hasattr(include, "_role_name"):
            include = include._parent
        return self._templar.template(dict(include.vars)) if include else {}


def recorded_action(executor, templar):
    task = executor._task
    action, context = real_action(executor, templar)
    executor._connection.become = None
    if is_upsteps(task) and module_of(task) in BOOKKEEPING:
        return action, context
    recorder = Recorder(
        task, executor._connection, executor._play_context, executor._loader, action._templar, None
    )
    recorder.real = action if module_of(task) in VARIABLES else None
    return recorder, context


def refuse_reaching_out(event, _):
    if event in REACHING_OUT:
        raise PermissionError(f"a recorded task may not use {event}")


def confined_run(executor):
    """Each task has a process of its own. This stops its lookups too."""
    if not (is_upsteps(executor._task) and module_of(executor._task) in JOURNAL):
        sys.addaudithook(refuse_reaching_out)
    return real_run(executor)


TaskExecutor._get_action_handler_with_module_context = recorded_action
TaskExecutor.run = confined_run
main(["ansible-playbook", *sys.argv[1:]])
