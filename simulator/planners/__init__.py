"""The planners: ours, pyperplan, and any outside program."""
