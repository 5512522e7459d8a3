"""The upstep command. Private."""

COMMANDS = {
    "init": "write the site file",
    "plan": "show what would run, step by step",
    "rehearse": "try the tasks in containers",
    "run": "run a workflow, or resume it",
    "status": "show what each host has run",
    "stop": "ask a run to start no further host",
    "reboot": "reboot the hosts that need it",
    "undo": "undo a minor update",
    "lint": "check the tasks for faults",
    "render": "write the playbooks",
    "extract": "print the resolved task lists as JSON",
    "inspect": "show a template's parameters, servers and deployments",
    "diff": "compare two plans",
    "report": "make the page of a run's report",
    "completion": "print a shell's completion script",
}
"""Modules here, each with configure(parser) and run(args). Only the chosen one is imported."""
