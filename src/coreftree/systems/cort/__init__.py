"""`cort` and `cort-nonlexical`.

Root arcs score 0, and win ties. A mention's feature fires for either mention and for the pair of values, so
cort can memorise pairs of heads. Every feature is also conjoined with either type and with both.

Unlike the original's, Boolean features also fire when false. Of mentions with one head, only the largest is
linked. A new entity is correct in training if no candidate antecedent corefers.
"""
