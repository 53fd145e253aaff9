"""The Watch view: one plan running in one sample."""
