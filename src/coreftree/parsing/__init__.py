"""Text or tokens to a parsed document. Importing this package imports neither spaCy nor a model."""
