"""Choosing plans that survive: scores, selection, hedging and stress."""
