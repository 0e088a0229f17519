"""`softmax-trees`."""
