"""LatPlan: classical planning in bits that are learned from pictures."""
