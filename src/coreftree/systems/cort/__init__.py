"""`cort` and `cort-nonlexical`."""
