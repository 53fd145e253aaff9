"""Running plans and agents: in one sample, across many, and exactly."""
