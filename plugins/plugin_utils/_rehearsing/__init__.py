"""Run a rehearsal in containers. Private."""
