"""A ranking for beam search, learned from its own mistakes (Xu, Fern and Yoon, 2009)."""
