"""The compiled parts of search. They work in arrays that Python made, and never allocate."""
