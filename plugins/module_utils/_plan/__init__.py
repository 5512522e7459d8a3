"""Tasks, steps, phases and the flow of variables. Private; knows nothing of Heat."""
