"""One rule a file. Each is listed in the catalogue and has an entry in docs/lint.md."""
