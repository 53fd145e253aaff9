"""The window's model, with no pygame: documents, playback, undo and background jobs."""
