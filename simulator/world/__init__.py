"""Grid worlds: their files, their rules, and what they look like."""
