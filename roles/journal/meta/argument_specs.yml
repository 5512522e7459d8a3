---
argument_specs:
  main:
    short_description: Read a host's journal and lock
    description: Sets the fact C(upstep_journal). Changes nothing on the host.
    author: The Upstep maintainers
    options:
      journal_workflow:
        description: The workflow whose journal to read.
        type: str
        default: upgrade
        choices: [upgrade, update, fast_forward, external_upgrade, external_update]
      journal_id:
        description: Tell the host's state under this id. The default is C(upstep_id), or else the journal's latest.
        type: str
