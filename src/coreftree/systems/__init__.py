"""The recipes, their training, the model file, and the resolver with its result."""
