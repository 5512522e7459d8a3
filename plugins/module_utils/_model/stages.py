"""The places in a host's turn that are no steps, and the ways in which hosts go through a stage."""

from __future__ import annotations

READY, LEAVE, PREPARE, RESTORE, VERIFY, REJOIN = "ready", "leave", "prepare", "restore", "verify", "rejoin"
BEFORE_HOST, AFTER_HOST, ON_FAILURE = "before host", "after host", "on failure"
PUT_BACK, REBOOT, RESTART, HEALTH = "put back", "reboot", "restart", "health"
FINISH = "finish"
"""Runs nothing. It lets a host that has no other stage left be recorded as done."""
FINISHED = ("done", "already-done")
"""The states of a host that has no stage left."""

LOCKSTEP, BATCHED, SINGLY, ROLLING = "lockstep", "batched", "singly", "rolling"

STAGE_VARIABLE = "__upstep_stage"
"""Says which place an entry of a turn's file is, and in a run which stage a task belongs to."""
DRIVER_VARIABLE, HOOK_VARIABLE = "__upstep_driver", "__upstep_hook"
