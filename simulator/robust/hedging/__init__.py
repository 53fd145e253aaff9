"""The parts of the search for a plan that hedges."""
