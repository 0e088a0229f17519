"""Which mention names an entity best, and that name without what hangs on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from coreftree.document import Document, Mention
from coreftree.entities.entity import EntityName
from coreftree.grammars import Grammar, Kind, Name, grammar_for
from coreftree.languages.particles import PARTICLES
from coreftree.surface.columns import Columns, fold
from coreftree.surface.known import words_of
from coreftree.surface.spans import Key, NameIndex, NameSpan, key_of
from coreftree.surface.words import GENERATIONS, LEGAL_FORMS, NICKNAMES, PERSON

_SHORT = 6
"""Tokens. A longer mention usually carries a clause or an apposition."""
_TRIED = 5
_REPEATED = 3
_FIRST, _MANY, _OPENING = 12, 50, 60
"""One of an entity's first names is enough, unless it has many and is not named in the opening tokens."""
_USUAL = 0.05
"""Any other form must have this share of its names."""


def choose_main(document: Document, mentions: Sequence[Mention], *, language: str = "en") -> int:
    """The index of the mention that names the entity best: a name, else a noun phrase, else the first."""
    if len(mentions) < 2:
        return 0
    ranks = _ranks(grammar_for(document, language), mentions)
    return ranks.index(max(ranks))


def fullest(spans: Sequence[NameSpan]) -> NameSpan | None:
    """The occurrence that gives an entity's fullest proper name."""
    if not (names := [span for span in spans if span.kind == "name"]):
        return None
    counts, spellings = Counter(span.key for span in names), Counter(span.written for span in names)
    commonest = counts.most_common(1)[0][0]
    people = {span.key for span in names if span.type == PERSON and not span.text.isupper()}
    introduced = {span.key for span in names[:_FIRST] if len(names) <= _MANY or span.start < _OPENING}

    def is_usual(key: Key) -> bool:
        """In a book, a rare or stray form must not rename someone who is named hundreds of times."""
        frequent = counts[key] > max(1, _USUAL * len(names))
        return key in introduced or (frequent and not set(key).isdisjoint(commonest))

    def rank(span: NameSpan) -> tuple[int, ...]:
        # What the text gives as another name, or in a heading's capitals, counts only for want of better.
        shouted = span.text.isupper() and len(span.key) > 1
        runs_on = shouted and len(span.key) > 2 and span.key[:2] in people  # "ANN LEE RESIGNS"
        secondary = runs_on or (span.defining and not names[0].text.isupper())
        size = sum(word not in LEGAL_FORMS for word in span.key), len(span.key)
        spelling = not shouted, counts[span.key], spellings[span.written], sum(map(len, span.key))
        return not secondary, is_usual(span.key), not span.text.isupper() or shouted, *size, *spelling

    return max(names, key=rank)


def usual_name(spans: Sequence[NameSpan], full: str) -> str:
    """ "Ann Lee" for "Ann Marie Lee", if the text calls her that as often. Any other name stays full."""
    key = _key(full)
    if len(key) < 3:
        return full
    surname = key[-1 - (key[-1] in GENERATIONS)]
    counts = Counter(span.text for span in spans if len(span.key) == 2 and span.key[1] == surname)
    text = max(counts, key=counts.__getitem__, default=full)
    plain = not text.isupper() and "." not in text and text.count(" ") == 1
    return text if plain and counts[text] >= sum(span.key == key for span in spans) else full


def epithet(grammar: Grammar, mentions: Sequence[Mention]) -> str:
    """The phrase that a text keeps using for someone without a name: "the man in the grey coat"."""
    wordings = Counter(
        " ".join(mention.text.split())
        for mention in mentions
        if 1 < len(mention.tokens) <= _SHORT
        and grammar.kind(mention) >= Kind.NOUN
        and not grammar.is_personal(mention.token_start)
        and grammar.upos(mention.token_end - 1) in ("NOUN", "PROPN")
    )
    repeated = [wording for wording, count in wordings.items() if count >= _REPEATED]
    return max(repeated, key=lambda wording: wordings[wording] * len(wording.split()), default="")


def name_parts(
    source: Document, c: Columns, spans: Sequence[NameSpan], *, personal: bool
) -> tuple[EntityName, ...]:
    """A name of one word is a surname after a title, or if the entity's fuller names end in it."""
    names = [(span, span.text.replace(",", " ").split()) for span in spans if span.kind == "name"]
    given_names = {fold(words[0]) for _, words in names if len(words) > 1}
    surnames = {word for span, _ in names for word in span.key[1:]}
    found = []
    for span, words in names:
        place = span.text, source.starts[span.start], source.ends[span.end - 1]
        title = c.text(span.first, span.start) if span.first < span.start else ""
        if not personal:
            found.append(EntityName(*place, title))
            continue
        suffix = words[-1] if len(words) > 1 and fold(words[-1]) in GENERATIONS else ""
        words = words[: len(words) - bool(suffix)]
        cut = next(
            (n for n, word in enumerate(words[:-1]) if word.lower() in PARTICLES and (n or word.islower())),
            len(words) - 1,
        )
        if len(words) == 1 and (word := fold(words[0])) not in surnames:
            cut = int(word in given_names or NICKNAMES.get(word) in given_names or not (title or given_names))
        given, middle = " ".join(words[: min(cut, 1)]), " ".join(words[1:cut])
        found.append(EntityName(*place, title, given, middle, " ".join(words[cut:]), suffix))
    return tuple(found)


@lru_cache(maxsize=4096)
def _key(name: str) -> Key:
    return key_of(words_of(name))


def is_short_form(span: NameSpan, name: str, *, known: bool) -> bool:
    """Whether the entity's name says more than this occurrence does. An alias of its own says as much."""
    key = _key(name)
    if span.kind == "term" or (known and span.key != key and not set(key) < set(span.key)):
        return True
    within = set(span.key) <= set(key) or span.text.isupper()
    return len(span.key) < len(key) and within and key != (span.title, *span.key)


def gives_full_name(span: NameSpan, name: str, *, known: bool, personal: bool) -> bool:
    """Whether a search for the entity would find this occurrence. It may lack a middle name or legal form."""
    if not is_short_form(span, name, known=known):
        return True
    if personal and len(span.key) > 1:
        return set(span.key) <= set(_key(name))
    return span.kind == "name" and all(word in span.key or word in LEGAL_FORMS for word in _key(name))


def best_phrase(grammar: Grammar, mentions: Sequence[Mention], index: NameIndex) -> Name | None:
    """The words of the best mention that can stand in for the others."""
    ranks = _ranks(grammar, mentions)
    best = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)[:_TRIED]
    return next(filter(None, (_uncut(grammar, mentions[number], index) for number in best)), None)


def _uncut(grammar: Grammar, mention: Mention, index: NameIndex) -> Name | None:
    """The grammar's name, but never a fragment of a proper name."""
    if (name := grammar.name(mention)) is None:
        return None
    first, last = index.at.get(name.start), index.at.get(name.end)
    if (
        last
        and last.end <= mention.token_end
        and (last.first < name.end or grammar.upos(name.end - 1) == "NOUN")
    ):
        name = replace(name, pieces=name.pieces + grammar.pieces(range(name.end, last.end)), end=last.end)
    elif last and last.start < name.end:
        return None
    return None if first and first.start < name.start else name


def _ranks(grammar: Grammar, mentions: Sequence[Mention]) -> list[tuple[int, ...]]:
    """Within a kind, the wording that most mentions share wins, so one wrong link renames nobody."""
    kinds = [grammar.kind(mention) for mention in mentions]
    best = max(kinds)
    if best < Kind.NOUN or kinds.count(best) == 1:
        return [(kind,) for kind in kinds]
    keys = [grammar.key_words(m) if kind == best else [] for m, kind in zip(mentions, kinds, strict=True)]
    support = Counter(word for words in keys for word in set(words))
    return [
        (
            kind,
            max((support[word] for word in words), default=0),
            not (mention.text.isupper() and len(mention.text) > 4),
            len(words) > 1,
            mention.token_end - mention.token_start <= _SHORT,
            not mention.text.endswith(("'s", "’s", "'", "’")),
        )
        for mention, kind, words in zip(mentions, kinds, keys, strict=True)
    ]
