"""The bundled English front end, as the language's table names it."""

from coreftree.parsing.front_end import PREDICTED, load_front_end
from coreftree.parsing.front_ends import FrontEndEntry

FRONT_END = FrontEndEntry(
    lambda documents, keep: load_front_end().parse(documents, keep_layers=keep), PREDICTED
)
