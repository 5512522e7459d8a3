"""What Upstep knows of nova: its releases, its API and the checks before and after an upgrade."""
