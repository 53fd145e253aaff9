"""GenPlan: planning as the denoising of actions, cells and goal cells."""
