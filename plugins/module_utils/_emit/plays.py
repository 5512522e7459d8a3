"""The plays of every workflow, for rendered playbooks and, through `make plays`, for the collection's."""

from __future__ import annotations

from .._base.yaml_text import comment, dump

_PLAYS = (
    ("start", "Read the plan", "Compile or open the plan, and match its roles with the inventory."),
    (
        "roll",
        "Roll",
        "Runs for pre-flight, the locks, and each batch, window or lockstep step that the schedule admits.",
    ),
    ("summary", "Summary", "Hand the outcome on, and set the exit status."),
)


def plays(variables: dict[str, str] | None = None, part: slice = slice(None)) -> str:
    """``variables`` are for the first."""
    texts: list[str] = []
    for name, title, purpose in list(_PLAYS)[part]:
        role = {"name": "upstep.openstack._run", "tasks_from": name}
        play = {
            "name": title,
            "hosts": f"{{{{ lookup('upstep.openstack.schedule', 'hosts', '{name}') }}}}",
            "strategy": "linear",
            "gather_facts": False,
            **({"any_errors_fatal": True} if name == "start" else {}),
            **({"vars": variables} if variables and not texts else {}),
            "tasks": [{"name": title, "ansible.builtin.import_role": role}],
        }
        texts.append(comment(purpose) + dump([play]))
    return "\n".join(texts)


def collection_playbooks() -> dict[str, str]:
    """In two files, since finalize has no plan to read."""
    notice = "---\n" + comment("Written by `make plays`, from plugins/module_utils/_emit/plays.py.") + "\n"
    rest = dump([{"name": "Roll", "ansible.builtin.import_playbook": "_roll.yml"}])
    return {
        "_run.yml": f"{notice}{plays(part=slice(1))}\n{rest}",
        "_roll.yml": notice + plays(part=slice(1, None)),
    }
