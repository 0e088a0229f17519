"""What the network tells of each unit, beside its part in mentions. The order is part of the model format."""

from __future__ import annotations

from itertools import accumulate

UPOS = (
    "X", "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN", "PUNCT",
    "SCONJ", "SYM", "VERB",
)  # fmt: skip
RELATIONS = (
    "dep", "nsubj", "obj", "iobj", "obl", "nmod", "det", "amod", "compound", "flat", "conj", "cc", "appos",
    "vocative", "case", "cop", "expl", "punct",
)  # fmt: skip
FEATURES = {
    "Number": ("", "Sing", "Plur", "Dual"),
    "Person": ("", "1", "2", "3"),
    "Poss": ("", "Yes"),
    "PronType": ("", "Prs", "Dem", "Art", "Rel"),
    "Reflex": ("", "Yes"),
}
"""Of pronouns and determiners."""
COLUMNS = {
    "words": ("continues", "starts"),
    "names": ("outside", "starts", "continues"),
    "upos": UPOS,
    "deprels": RELATIONS,
    **FEATURES,
}
"""A value that a column does not list counts as its first."""
_BOUNDS = list(accumulate(map(len, COLUMNS.values()), initial=0))
SLICES = {name: slice(*_BOUNDS[number : number + 2]) for number, name in enumerate(COLUMNS)}
"""Where each column's scores lie in the network's output."""
SIZE = _BOUNDS[-1]

TYPES = (
    "abstract", "animal", "event", "object", "organization", "person", "place", "plant", "substance", "time",
)  # fmt: skip
NAME_LABELS = {
    "person": "PERSON", "organization": "ORG", "place": "GPE", "event": "EVENT", "object": "PRODUCT",
    "abstract": "WORK_OF_ART",
}  # fmt: skip
"""The label that a name of each type gets in `Document.names`. Any other gets MISC."""
