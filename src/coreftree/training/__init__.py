"""From annotated documents to a model."""
