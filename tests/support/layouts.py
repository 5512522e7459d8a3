"""The ways in which TripleO laid a role's task list out in plays, rebuilt for today's Ansible.

Each function writes task files to a folder and returns the plays that run them. None uses Upstep's code.
"""

import re

import yaml

SECTIONS = ("block", "rescue", "always")
_STEP_TEST = re.compile(r"step(?:\|int)?\)?==(\d+)")
_QUEENS_STEP_TEST = re.compile(r"step(?:\|int)? == (\d+)")


def write(path, content, *, sort_keys=False):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(yaml.dump(content, Dumper=yaml.CSafeDumper, sort_keys=sort_keys))
    return str(path)


def map_tasks(tasks, leaf, block=dict):
    """A copy of the tasks, with one function applied to each task and another to each block."""
    return [
        {**block(task), **{name: map_tasks(task[name], leaf, block) for name in SECTIONS if name in task}}
        if "block" in task
        else leaf(task)
        for task in tasks
    ]


def clauses(task):
    when = task.get("when", [])
    return when if isinstance(when, list) else [when]


def steps_seen(task):
    """The steps that TripleO's pattern finds in a top-level task's condition."""
    return [step for clause in clauses(task) for step in _STEP_TEST.findall("".join(str(clause).split()))]


def in_step(tasks, step):
    """What Train's file for a step holds: the tasks in which the pattern finds that step, or none."""
    return [task for task in tasks if str(step) in (steps_seen(task) or [str(step)])]


def queens_order(tasks):
    """Queens and Rocky sorted upgrade_tasks by the first step seen, and put the rest first."""
    return sorted(tasks, key=lambda task: _QUEENS_STEP_TEST.findall(str(clauses(task)))[:1])


def play(role, tasks, **keywords):
    return {"hosts": role, "gather_facts": False, **keywords, "tasks": tasks}


def _for_role(role, path):
    return {"include_tasks": path, "when": f"tripleo_role_name == '{role}'", "tags": ["always"]}


def _over_steps(path, steps):
    sequence = f"start={steps[0]} end={steps[-1]}"
    return {
        "include_tasks": path,
        "with_sequence": sequence,
        "loop_control": {"loop_var": "step"},
        "tags": ["always"],
    }


def looped(folder, role, key, tasks, steps):
    """The whole list is included once for each step: Queens, and most lists of later releases."""
    whole = write(folder / role / f"{key}.yaml", tasks)
    return [
        play(role, [_over_steps(write(folder / role / f"{key}_steps.yaml", [_for_role(role, whole)]), steps)])
    ]


def split(folder, role, key, tasks, steps):
    """A play and a file for each step, with every condition kept: Train's upgrade_tasks."""
    plays = []
    for step in map(str, steps):
        path = write(folder / role / f"{key}_step{step}.yaml", in_step(tasks, step))
        plays.append(play(role, [_for_role(role, path)], vars={"step": step}))
    return plays


def fast_forward(folder, role, tasks, post_tasks, releases):
    """Release by release, with the steps from 4 on for the bootstrap node alone."""
    whole = write(folder / role / "fast_forward.yaml", tasks)
    stages = [
        _over_steps(whole, range(4)),
        {**_over_steps(whole, range(4, 10)), "when": "is_bootstrap_node|bool"},
    ]
    each_release = {
        "include_tasks": write(folder / role / "release.yaml", stages),
        "loop": releases[:-1],
        "loop_control": {"loop_var": "release"},
    }
    post = write(folder / role / "fast_forward_post.yaml", post_tasks)
    return [
        play(role, [each_release], vars={"ffu_packages_apply": "{{ is_bootstrap_node }}"}),
        play(role, [{"include_tasks": post}], vars={"release": releases[-1], "ffu_packages_apply": True}),
    ]
