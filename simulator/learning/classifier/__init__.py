"""Transition classifiers combined with hFF (Musavev, Drexler, Gnad and Seipp)."""
