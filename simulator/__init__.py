"""Hedgecraft: robust planning in Minecraft grid worlds."""
