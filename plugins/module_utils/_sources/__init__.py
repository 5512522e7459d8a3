"""A site in, task lists with their origins out: from a template tree, or from a config-download folder."""
