"""The one path from settings to a checked plan, and to files. Private."""
