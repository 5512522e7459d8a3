"""Snapshots of a host, and what follows from them: the default gate, changes and history."""
