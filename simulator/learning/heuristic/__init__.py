"""A heuristic and a reactive policy learned from solutions (Yoon, Fern and Givan, 2008)."""
