"""All that is decided, or refused, before any host is changed."""
