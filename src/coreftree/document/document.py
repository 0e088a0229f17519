"""A text with its tokens, their annotation layers as columns, and its chains."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from itertools import accumulate, pairwise
from operator import add
from typing import Any, NamedTuple

from coreftree.document.chains import Chain, Mention
from coreftree.document.limits import MAX_NESTING
from coreftree.document.structure import Structure

Column = tuple[str, ...]

LAYERS = (
    "lemmas", "tags", "upos", "feats", "heads", "deprels", "speakers", "senses", "entity_types",
    "constituents", "names", "frames",
)  # fmt: skip
NO_PARSE: dict[str, Any] = dict.fromkeys(set(LAYERS) - {"speakers"})
"""For `replace`: it takes away every layer that a parser could give again."""


class Span(NamedTuple):
    """A labelled token range with an exclusive end: a constituent, a name or a semantic role."""

    start: int
    end: int
    label: str


class Frame(NamedTuple):
    """A predicate token with its semantic roles."""

    predicate: int
    roles: tuple[Span, ...]


@dataclass(frozen=True, slots=True, repr=False)
class Document:
    """Tokens are numbered from 0 through the whole document, empty nodes included.

    A layer that the source lacks is None. Within a column, a token without a value holds "".
    """

    id: str
    text: str
    """The source, untouched."""
    words: Column
    """As the prose has them: without markup, and whole where a line's end broke them."""
    starts: tuple[int, ...]
    """Each token's offset in `text`. A contraction's words may share a range; an empty node's is empty."""
    ends: tuple[int, ...]
    sentence_starts: tuple[int, ...]
    """The first token of each sentence."""
    chains: tuple[Chain, ...] = ()

    lemmas: Column | None = None
    tags: Column | None = None
    """The treebank's own part-of-speech tags (XPOS)."""
    upos: Column | None = None
    feats: Column | None = None
    """UD morphology, such as "Gender=Fem|Number=Sing"."""
    heads: tuple[int, ...] | None = None
    """Each token's governor, or -1 for a root. Readers guarantee that there is no cycle."""
    deprels: Column | None = None
    speakers: Column | None = None
    senses: Column | None = None
    entity_types: Column | None = None
    """On the head of a noun phrase, what it denotes: "person", "place", "organization", "object"..."""
    constituents: tuple[Span, ...] | None = None
    """Phrases in preorder, without the part-of-speech nodes."""
    names: tuple[Span, ...] | None = None
    """Named entities with OntoNotes labels (PERSON, ORG, GPE...), in text order."""
    frames: tuple[Frame, ...] | None = None
    empty_nodes: Mapping[int, tuple[tuple[str, str], ...]] = field(default_factory=dict)
    """The tokens that are empty nodes, each with its enhanced dependencies as (CoNLL-U id, relation)."""

    part: int | None = None
    """The part number of a CoNLL-2012 document."""
    genre: str = ""
    meta: Mapping[str, Any] = field(default_factory=dict)
    """The other fields of an input record."""
    tokenised: bool = True
    """False when the source is plain text: the tokens and sentences are then provisional, or absent."""
    source: Any = field(default=None, compare=False)
    """What a reader keeps so that its writer loses nothing. Private to that format."""
    structure: Structure | None = field(default=None, compare=False)
    """Which parts of `text` are prose. Plain text gets it along with its tokens."""
    language: str | None = field(default=None, compare=False)
    """The code of the language that a resolver read it in."""

    def __post_init__(self) -> None:
        # Tables and data frames have None where nobody speaks, and often number their speakers.
        if self.speakers is not None and not set(map(type, self.speakers)) <= {str}:
            names = tuple("" if name is None else str(name) for name in self.speakers)
            object.__setattr__(self, "speakers", names)

    @classmethod
    def from_sentences(
        cls,
        sentences: Iterable[Sequence[str]],
        *,
        id: str = "document",
        spaces: Sequence[bool] | None = None,
        **layers: Any,
    ) -> Document:
        """Join tokens into a text, with a space after each one unless `spaces` says otherwise."""
        words: list[str] = []
        sentence_starts = []
        for sentence in sentences:
            if sentence:
                sentence_starts.append(len(words))
                words.extend(sentence)
        if spaces is None:
            pieces = [word + " " for word in words]
        else:
            pieces = [word + " " if space else word for word, space in zip(words, spaces, strict=True)]
        starts = tuple(accumulate(map(len, pieces), initial=0))[:-1]
        ends = tuple(map(add, starts, map(len, words)))
        text = "".join(pieces)[: ends[-1]] if words else ""
        return cls(id, text, tuple(words), starts, ends, tuple(sentence_starts), **layers)

    @classmethod
    def from_text(cls, text: str, *, id: str = "document", **fields: Any) -> Document:
        """Hold a text that the front end has yet to tokenise."""
        return cls(id, text, (), (), (), (), tokenised=False, **fields)

    @property
    def name(self) -> str:
        """The id with the part number, for messages and reports."""
        return self.id if self.part is None else f"{self.id} part {self.part}"

    @property
    def layers(self) -> frozenset[str]:
        return frozenset(layer for layer in LAYERS if getattr(self, layer) is not None)

    @property
    def sentences(self) -> list[tuple[int, int]]:
        """The token range of each sentence."""
        return list(pairwise((*self.sentence_starts, len(self.words))))

    def sentence_of(self, token: int) -> int:
        return bisect_right(self.sentence_starts, token) - 1

    def mention(
        self,
        start: int,
        end: int,
        *,
        parts: tuple[tuple[int, int], ...] = (),
        head: int | None = None,
        confidence: float | None = None,
        fields: tuple[tuple[str, str], ...] = (),
    ) -> Mention:
        """The mention of tokens `start` to `end`, exclusive."""
        first = self.starts[start]
        last = max(first, self.ends[end - 1])
        return Mention(self.text[first:last], first, last, start, end, parts, head, confidence, fields)

    @property
    def own_structure(self) -> Structure | None:
        """`structure`, unless it was made for another text and came along in a copy."""
        return self.structure if self.structure is not None and self.structure.text == self.text else None

    def prose_of(self, mention: Mention) -> str:
        """The mention's text without markup."""
        structure = self.own_structure
        return structure.prose_between(mention.start, mention.end) if structure else mention.text

    def is_code(self, token: int) -> bool:
        """Whether the token is code within a sentence of HTML or Markdown. It is no mention."""
        if self.structure is None or self.structure.markup is None:
            return False
        code, start = self.structure.code, self.starts[token]
        index = bisect_right(code, (start, len(self.text))) - 1
        return index >= 0 and start < code[index][1]

    def with_chains(self, chains: Iterable[Chain]) -> Document:
        return replace(self, chains=tuple(chains))

    def dependency_head(self, tokens: Sequence[int]) -> int:
        """The token of a span that stands highest in the dependency tree; without a tree, its last token.

        Among equals, a word wins over punctuation and an earlier token over a later one.
        """
        heads = self.heads
        if heads is None or len(tokens) == 1:
            return tokens[-1]
        inside = tokens if isinstance(tokens, range) else set(tokens)
        tops = [token for token in tokens if heads[token] not in inside]
        if len(tops) == 1:
            return tops[0]

        def rank(token: int) -> tuple[bool, int]:
            depth, ancestor = 0, heads[token]
            while ancestor >= 0 and depth < MAX_NESTING:
                depth, ancestor = depth + 1, heads[ancestor]
            return self.deprels is not None and self.deprels[token] == "punct", depth

        return min(tops, key=rank)

    def __repr__(self) -> str:
        return f"<Document {self.name!r}: {len(self.words)} tokens, {len(self.chains)} chains>"


def _set_state(document: Document, state: Sequence[Any]) -> None:
    """Fields are pickled by position, and earlier releases stored none for the last two."""
    for declared, value in zip(fields(Document), [*state, None, None], strict=False):
        object.__setattr__(document, declared.name, value)


# Early releases of Python 3.11 replace a slotted dataclass's own method of this name.
Document.__setstate__ = _set_state  # type: ignore[attr-defined]
