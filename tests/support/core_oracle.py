"""Ask the ansible-core of this interpreter. Reads a JSON list of cases, and prints a JSON list of answers."""

import json
import sys

from ansible import template
from ansible.errors import AnsibleError
from ansible.parsing.dataloader import DataLoader
from ansible.parsing.mod_args import ModuleArgsParser
from ansible.playbook.conditional import Conditional
from ansible.plugins.loader import init_plugin_loader

LOADER = DataLoader()


def holds(case):
    """Whether a task with these conditions runs under these variables."""
    clauses, variables = case
    templar = template.Templar(loader=LOADER, variables=variables)
    if hasattr(templar, "evaluate_conditional"):
        trusted = (
            template.trust_as_template(clause) if isinstance(clause, str) else clause for clause in clauses
        )
        return all(map(templar.evaluate_conditional, trusted))
    conditional = Conditional(loader=LOADER)
    conditional.when = clauses
    return conditional.evaluate_conditional(templar, variables)


def action(task):
    """The module and the arguments that Ansible reads in a task."""
    module, arguments, _ = ModuleArgsParser(task).parse(skip_action_validation=True)
    return module, arguments


def answer(question, case):
    try:
        return question(case)
    except (AnsibleError, UnicodeError) as error:
        return {"error": str(error)}


if __name__ == "__main__":
    init_plugin_loader()
    json.dump([answer(globals()[sys.argv[1]], case) for case in json.load(sys.stdin)], sys.stdout)
