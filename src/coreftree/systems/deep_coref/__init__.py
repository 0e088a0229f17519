"""`deep-coref`. Its network and training need PyTorch.

It departs from the original in these ways:
- The hidden layers have 96, 48 and 48 units, not 1000, 500 and 500.
- The three stages run for 5, 5 and 10 epochs, not 150, 50 and 100.
- The optimiser is Adam with a falling rate, a tenth of it for vectors, not RMSprop with L2.
- Dropout is 0.4 on vectors, not 0.5 throughout.
- There is no feature for the genre, which plain text lacks, and distances come only in bins.
- Rewards are computed at each step against the gold mentions among the candidates, not once an epoch
  against all. A loss of B³ is scaled by a tenth of the number of gold and candidate mentions.
- Of mentions with one head, only the largest is linked, and a new entity is correct in training if no
  candidate antecedent corefers.

Words are lower-cased, digits become 0, and vectors are cut to 50 principal components, or about 4 MB.
"""
