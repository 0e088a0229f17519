"""`encoder-trees` without a parser: the encoder also finds the candidates, their heads, kinds and types."""
