"""Agents that act under uncertainty, one file a method, and the race between them."""
