"""Lint rules, one a file: a plan in, findings out. Private."""
