"""Studies: many runs from one small file, on local processes or a cluster, and their report."""
