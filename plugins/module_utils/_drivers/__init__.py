"""What the drivers' roles know of clusters and of nova. Private."""
