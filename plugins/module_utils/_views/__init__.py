"""A plan or a report as text, JSON and HTML. Private."""
