"""One rule a file. Each is listed in the catalogue and has an example in tests/unit/checks/examples.yml."""
