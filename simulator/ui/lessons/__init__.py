"""The Lessons view: a shelf of guided lessons, and the one that is open."""
