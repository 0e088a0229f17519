"""`encoder-trees`."""
