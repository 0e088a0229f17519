"""`berkeley-surface` and `berkeley-final`.

The costs stand inside the softmax. Each feature fires alone, with the anaphor's type, and with both types.
A type is name, nominal, or a pronoun's citation form.

The original runs 20 passes of AdaGrad at rate 1, which is worse on OntoGUM dev. Ours also starts AdaGrad's
sums at 1, averages the epochs' weights, and hashes the features. Of mentions with one head, it links only
the largest, and one that stands before a comma or a conjunction. A new entity is correct in training if no
candidate antecedent corefers.
"""
