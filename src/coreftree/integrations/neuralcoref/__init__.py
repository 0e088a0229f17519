"""neuralcoref's interface over coreftree's models: `from coreftree.integrations import neuralcoref`."""

from coreftree.integrations.clusters import Cluster
from coreftree.integrations.neuralcoref.component import NeuralCoref, add_to_pipe

__all__ = ["Cluster", "NeuralCoref", "add_to_pipe"]
