"""One host: its stages, and its lock and journal."""
