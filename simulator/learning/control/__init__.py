"""What the three kinds of learned search control share: examples, models and the guided search."""
