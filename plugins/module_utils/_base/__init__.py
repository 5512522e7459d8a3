"""Errors, hidden values, and the small helpers that every layer uses. Private."""
