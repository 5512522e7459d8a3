"""What tasks read, need and do, as far as their text tells."""
