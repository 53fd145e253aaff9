"""The Compare view: agents side by side on one sample."""
