"""`load`, the inputs, `Resolver` and `Result`, and the model with its file."""
