"""Where a saved spaCy component, and the stand-in for fastcoref's trainer, keep a model in their folder."""

MODEL_FILE = "model.coreftree"
