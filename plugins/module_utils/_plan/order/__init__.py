"""Place tasks in steps, and a folder's stages around them."""
