"""Learned planners. Their libraries are extras."""
