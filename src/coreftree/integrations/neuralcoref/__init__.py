"""neuralcoref's interface over coreftree's models: `from coreftree.integrations import neuralcoref`."""

from coreftree.parsing.spacy_pipelines import require

require("the stand-in for neuralcoref")

from coreftree.integrations.clusters import Cluster  # noqa: E402
from coreftree.integrations.neuralcoref.component import NeuralCoref, add_to_pipe  # noqa: E402

__all__ = ["Cluster", "NeuralCoref", "add_to_pipe"]
