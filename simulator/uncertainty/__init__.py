"""Priors over samples, what an agent believes, and inference."""
