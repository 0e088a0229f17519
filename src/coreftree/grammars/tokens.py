"""Token layers read one value at a time, whichever layers a document has."""

from __future__ import annotations

from coreftree.document import Document, Mention

# Penn tags of English and Chinese, for documents that have no UD tags.
UPOS_OF_TAG = {
    tag: upos
    for upos, tags in {
        "PROPN": "NNP NNPS NR",
        "NOUN": "NN NNS NT",
        "PRON": "PRP PRP$ WP WP$ EX PN",
        "VERB": "VB VBD VBG VBN VBP VBZ VV VC VE",
        "AUX": "MD",
        "ADJ": "JJ JJR JJS VA",
        "ADV": "RB RBR RBS WRB AD",
        "DET": "DT PDT WDT",
        "ADP": "IN RP P",
        "NUM": "CD",
        "CCONJ": "CC",
        "PART": "POS TO DEG DEC",
        "PUNCT": ". , : `` '' -LRB- -RRB- HYPH NFP PU",
    }.items()
    for tag in tags.split()
}

REACH = 40
"""Tokens. No rule looks further, so that endless sentences and mentions cost no more than others."""


class TokenReader:
    """A missing layer, and a token beyond either end of the document, read as ""."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.size = len(document.words)

    def _read(self, column: tuple[str, ...] | None, token: int) -> str:
        return column[token] if column is not None and 0 <= token < self.size else ""

    def word(self, token: int) -> str:
        return self._read(self.document.words, token)

    def lower(self, token: int) -> str:
        return self.word(token).lower().replace("’", "'")

    def tag(self, token: int) -> str:
        return self._read(self.document.tags, token)

    def upos(self, token: int) -> str:
        return self._read(self.document.upos, token) or UPOS_OF_TAG.get(self.tag(token), "")

    def deprel(self, token: int) -> str:
        return self._read(self.document.deprels, token)

    def relation(self, token: int) -> str:
        """The dependency relation without its subtype."""
        return self.deprel(token).partition(":")[0]

    def entity_type(self, token: int) -> str:
        return self._read(self.document.entity_types, token)

    def feature(self, token: int, name: str) -> str:
        return f"|{self._read(self.document.feats, token)}".partition(f"|{name}=")[2].partition("|")[0]

    def governor(self, token: int) -> int:
        heads = self.document.heads
        return heads[token] if heads is not None and 0 <= token < self.size else -1

    def dependents(self, token: int) -> list[int]:
        heads = self.document.heads
        if heads is None or token < 0:
            return []
        return [t for t in range(max(0, token - REACH), min(self.size, token + REACH)) if heads[t] == token]

    def head(self, mention: Mention) -> int:
        if mention.head is not None and mention.token_start <= mention.head < mention.token_end:
            return mention.head
        span = range(mention.token_start, min(mention.token_end, mention.token_start + REACH))
        if self.document.heads is None:
            return self.head_without_tree(span)
        tops = [token for token in span if self.governor(token) not in span]
        return next((token for token in tops if self.upos(token) in ("NOUN", "PROPN")), tops[0])

    def head_without_tree(self, span: range) -> int:
        return span[-1]

    def gap(self, token: int) -> str:
        """The characters between a token and the next."""
        if not 0 <= token < self.size - 1:
            return ""
        return self.document.text[self.document.ends[token] : self.document.starts[token + 1]]

    def is_punctuation(self, token: int) -> bool:
        word = self.word(token)
        return word in ("-LRB-", "-RRB-", "-LSB-", "-RSB-") or not any(map(str.isalnum, word))

    def sentence(self, token: int) -> range:
        """The tokens of the same sentence that are within reach."""
        starts = self.document.sentence_starts
        number = self.document.sentence_of(token)
        end = starts[number + 1] if number + 1 < len(starts) else self.size
        return range(max(starts[number] if starts else 0, token - REACH), min(end, token + REACH))

    def is_initial(self, token: int) -> bool:
        """Whether the token's place alone would give it a capital."""
        before = token - 1
        if before < self.sentence(token).start or "\n\n" in self.gap(before).replace("\r", ""):
            return True
        return self.is_punctuation(before) and self.word(before) not in (",", ";", "&", "/")
