"""A small toolkit: each frame draws every control and notes where it can be clicked."""
