"""Which host goes when: the schedule as data, the one rule of admission, and what follows it."""
