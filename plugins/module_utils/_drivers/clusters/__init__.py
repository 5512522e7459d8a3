"""What Upstep's drivers ask of each kind of cluster, and how they read its answers."""
