"""The Search view: what goes on inside a planner."""
