"""The controller's side of a run: what the roles _roll and journal ask of their plugins. Private."""
