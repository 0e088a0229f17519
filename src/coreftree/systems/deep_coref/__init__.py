"""`deep-coref`. Its network and training need PyTorch."""
