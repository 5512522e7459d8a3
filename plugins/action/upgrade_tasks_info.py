"""Runs the module of the same name, in the way of upgrade_playbook."""

from .upgrade_playbook import ActionModule

__all__ = ["ActionModule"]
