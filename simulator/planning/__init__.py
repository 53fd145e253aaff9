"""Tasks, and search in them."""
