"""A study's report: statistics, figures and one self-contained page."""
