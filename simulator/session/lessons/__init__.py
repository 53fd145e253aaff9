"""Guided lessons: their files, their live figures, and a learner's place in one."""
