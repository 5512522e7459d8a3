"""The upstep command. Private."""
