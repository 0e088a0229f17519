"""Training the English front end on GUM and EWT. `network` and `stages` need PyTorch."""
