"""The plays of every workflow, for rendered playbooks and, through `make plays`, for the collection's."""

from __future__ import annotations

from .._base.yaml_text import comment, dump

_PLAYS = (
    ("start", "Read the plan", "Compile or open the plan, and match its roles with the inventory."),
    (
        "overcloud",
        "Look at the overcloud",
        "Only in an external workflow, whose tasks read these hosts' facts.",
    ),
    (
        "preflight",
        "Pre-flight",
        "Look at every host, and refuse with all problems at once. Then lock them all.",
    ),
    (
        "roll",
        "Roll",
        "Runs once for each batch, window or lockstep step, with the hosts that the schedule admits.",
    ),
    ("release", "Release the locks", "Of the hosts that did not finish, whatever has ended the run."),
    (
        "summary",
        "Summary",
        "Write the report, say what is left down and how to resume, and set the exit status.",
    ),
)


def plays(variables: dict[str, str] | None = None, part: slice = slice(None)) -> str:
    """``variables`` are for the first."""
    texts: list[str] = []
    for name, title, purpose in list(_PLAYS)[part]:
        role = {"name": "upstep.openstack._roll", "tasks_from": name}
        play = {
            "name": title,
            "hosts": f"{{{{ lookup('upstep.openstack.schedule', 'hosts', '{name}') }}}}",
            "strategy": "linear",
            "gather_facts": False,
            **({"vars": variables} if variables and not texts else {}),
            "tasks": [{"name": title, "ansible.builtin.import_role": role}],
        }
        texts.append(comment(purpose) + dump([play]))
    return "\n".join(texts)


def collection_playbooks() -> dict[str, str]:
    """In two files, since finalize has a pre-flight of its own."""
    notice = "---\n" + comment("Written by `make plays`, from plugins/module_utils/_emit/plays.py.") + "\n"
    rest = dump([{"name": "Roll", "ansible.builtin.import_playbook": "_roll.yml"}])
    return {
        "_run.yml": f"{notice}{plays(part=slice(3))}\n{rest}",
        "_roll.yml": notice + plays(part=slice(3, None)),
    }
