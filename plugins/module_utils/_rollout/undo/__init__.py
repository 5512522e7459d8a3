"""Undo a minor update: whether a host can go back, what goes back, and whether it did."""
