"""Template trees, overlays and roles, read as TripleO reads them. Private."""
