"""`latent-trees`: the system of Fernandes, dos Santos & Milidiú 2014.

It departs from the paper in these ways:
- Se1 is the rules' verdict, not a transformation-based classifier's: the rules do better on OntoGUM.
- A sieve passes only a mention's nearest matches, usually 12, so arcs grow linearly and chains stay whole.
- Root arcs have the anaphor's features, since the paper does not describe theirs.
- Large lengths and distances share bins, since they are too rare to learn apart.
- A split pays for each branch, and a tree gives only its best 130 templates, or a word feature would win
  every small node.
- Features are hashed into 2²² weights. The paper's English model needs 48 GB to train.
- The loss weight C is 10,000, not 2,000, which scores better on OntoGUM dev.
"""
