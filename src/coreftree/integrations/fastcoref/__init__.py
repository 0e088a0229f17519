"""fastcoref's interface over coreftree's models: `from coreftree.integrations.fastcoref import FCoref`."""

from coreftree.integrations.fastcoref.modeling import CorefResult, FCoref, LingMessCoref
from coreftree.integrations.fastcoref.trainer import CorefTrainer, TrainingArgs

__all__ = ["CorefResult", "CorefTrainer", "FCoref", "LingMessCoref", "TrainingArgs"]
