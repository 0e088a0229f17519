"""Which mention names an entity best, and that name without what hangs on it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

from coreftree.document import Chain, Document, Mention
from coreftree.entities.columns import Columns
from coreftree.entities.known import words_of
from coreftree.entities.referents import Key, Referent, Use, key_of
from coreftree.entities.uses import Uses
from coreftree.entities.words import (
    CLOSING_QUOTES,
    HONORIFICS,
    LEGAL_FORMS,
    OPENING_QUOTES,
    PERSON,
    SEX_OF_PRONOUN,
)
from coreftree.grammars import Grammar, Kind, Name, grammar_for

_SHORT = 6
"""Tokens. A longer mention usually carries a clause or an apposition."""
_TRIED = 5


def choose_main(document: Document, mentions: Sequence[Mention], *, language: str = "en") -> int:
    """The index of the mention that names the entity best: a name, else a noun phrase, else the first."""
    if len(mentions) < 2:
        return 0
    ranks = _ranks(grammar_for(document, language), mentions)
    return ranks.index(max(ranks))


def best_use(c: Columns, referent: Referent, uses: Sequence[Use]) -> tuple[Use | None, str]:
    """The use that gives the fullest name, and the entity's proper name, or "" if it has none."""
    names = [use for use in uses if use.kind == "name"]
    counts = Counter(use.key for use in names)
    titled = 2 * sum(use.title in HONORIFICS for use in names) >= len(names)

    def rank(use: Use) -> tuple[int, ...]:
        # What the text gives as another name, or in a heading's capitals, counts only for want of better.
        words = sum(word not in LEGAL_FORMS for word in use.key)
        shouted = use.text.isupper() and len(use.key) > 1
        secondary = use.defining and not any(other.text.isupper() for other in names[:1])
        spelling = not shouted, counts[use.key], sum(map(len, use.key)), (use.title in HONORIFICS) == titled
        return not secondary, not use.text.isupper() or shouted, words, len(use.key), *spelling

    best = max(names, key=rank, default=None)
    if referent.known:
        return best, referent.known.name
    if best is None or len(referent.label.split()) > len(best.key):
        return best, referent.label
    return best, _clean(c, best, referent)


def keeps_genitive(c: Columns, uses: Sequence[Use], others: Sequence[int]) -> bool:
    """True of a name such as "Macy's", whose "'s" is always there and at times owns nothing.

    `others` are the heads of its other mentions. One "at Mary's" alone may be a person's home.
    """
    for use in uses:
        # The tagger reads "Macy's is" as two verbs.
        genitive = c.tags[use.end] == "POS" or c.lower[use.end + 1] in ("is", "was", "has", "will")
        if use.key != uses[0].key or c.lower[use.end] != "'s" or not genitive:
            return False
    free = sum(not c.deprels[use.head].endswith("poss") for use in uses)
    sexes = [SEX_OF_PRONOUN[c.lower[head]] for head in others if c.lower[head] in SEX_OF_PRONOUN]
    return free > 0 and free + len(sexes) > 1 and set(sexes) <= {"neuter"}


def usual_name(referent: Referent, uses: Sequence[Use], full: str) -> str:
    """ "Ann Lee" for "Ann Marie Lee", if the text calls her that as often. Any other name stays full."""
    key = _key(full)
    if referent.type != PERSON or referent.known or len(key) < 3:
        return full
    surname = key[-1 - (key[-1] in ("jr", "sr"))]
    counts = Counter(use.text for use in uses if len(use.key) == 2 and use.key[1] == surname)
    text = max(counts, key=counts.__getitem__, default=full)
    plain = not text.isupper() and "." not in text and text.count(" ") == 1
    return text if plain and counts[text] >= sum(use.key == key for use in uses) else full


def _clean(c: Columns, use: Use, referent: Referent) -> str:
    """Without a nickname, and with the "Mrs." that a surname alone needs."""
    start = use.start - ((len(use.key) == 1 and use.title in HONORIFICS) or use.title == "mrs")
    text = c.text(start, use.end)
    for token in range(use.start + 1, use.end - 3):
        if c.words[token] in OPENING_QUOTES and c.words[token + 2] in CLOSING_QUOTES:
            text = f"{c.text(start, token)} {c.text(token + 3, use.end)}"
    shouted = text.isupper() and referent.type == PERSON and len(use.key) > 1
    return text.title() if shouted else text


def proper_name(c: Columns, referent: Referent, uses: Sequence[Use], best: Use | None, text: str) -> Name:
    """An entity's name as it stands in a sentence, with its article if the text gives it one."""
    kind, place = referent.type, best or uses[0]
    if best and kind != PERSON and not text.lower().startswith("the "):
        alike = [use for use in uses[:50] if use.key == best.key and c.deprels[use.head] != "compound"]
        if 2 * sum(c.lower[use.first - 1] in ("the", "a", "an", "this") for use in alike) >= len(alike) > 0:
            text = f"the {text}"
    # "the Beatles are", but "the United States is"
    plural = (
        None if best and kind != PERSON and best.key[-1].endswith("s") and not best.text.isupper() else False
    )
    mention = c.document.mention(place.start, place.end, head=place.head)
    return Name(mention, ((-1, text),), place.head, place.start, place.end, True, plural, kind or "")


@lru_cache(maxsize=4096)
def _key(name: str) -> Key:
    return key_of(words_of(name))


def is_short_form(use: Use, name: str, referent: Referent) -> bool:
    """Whether the entity's name says more than this use does. An alias of its own says as much."""
    key = _key(name)
    if use.kind == "term" or (referent.known and use.key != key and not set(key) < set(use.key)):
        return True
    return (
        len(use.key) < len(key)
        and (set(use.key) <= set(key) or use.text.isupper())
        and not (use.title and key == (use.title, *use.key))
    )


def gives_full_name(use: Use, name: str, referent: Referent) -> bool:
    """Whether a search for the entity would find this use. It may lack a middle name or a legal form."""
    if not is_short_form(use, name, referent):
        return use.kind == "name"
    key = _key(name)
    if referent.type == PERSON and len(use.key) > 1:
        return set(use.key) <= set(key)
    return all(word in use.key or word in LEGAL_FORMS for word in key)


def whole_name(grammar: Grammar, chain: Chain, uses: Uses) -> Name | None:
    """The words that the main mention gives for a chain without a name, or failing that the next best."""
    if name := _uncut(grammar, chain.main, uses):
        return name
    ranks = _ranks(grammar, chain.mentions)
    best = sorted(range(len(ranks)), key=ranks.__getitem__, reverse=True)[:_TRIED]
    return next(filter(None, (_uncut(grammar, chain.mentions[index], uses) for index in best)), None)


def _uncut(grammar: Grammar, mention: Mention, uses: Uses) -> Name | None:
    """The grammar's name, but never one that stops inside a proper name or at the role word before it."""
    if uses.columns.english and (listed := _listed_names(grammar, mention, uses)):
        return listed
    name = grammar.name(mention)
    if name is None or not uses.columns.english:
        return name
    use = uses.at.get(name.end)
    if (
        use
        and use.end <= mention.token_end
        and (use.first < name.end or grammar.upos(name.end - 1) == "NOUN")
    ):
        return replace(name, pieces=name.pieces + grammar.pieces(range(name.end, use.end)), end=use.end)
    return name


def _listed_names(grammar: Grammar, mention: Mention, uses: Uses) -> Name | None:
    """ "Mayor Ann Lee and architect Tom Ode" gives "Ann Lee and Tom Ode"."""
    c, start, end = uses.columns, mention.token_start, mention.token_end
    if end - start > 30 or "and" not in c.lower[start:end]:
        return None
    end -= c.lower[end - 1] in ("'s", "'")
    cuts = [t for t in range(start, end) if c.lower[t] in (",", "and") and t not in uses.at]
    names, joiner = [], ""
    for first, last in zip([start, *(cut + 1 for cut in cuts)], [*cuts, end], strict=True):
        use = uses.at.get(last - 1)
        if first == last or (last == first + 1 and c.lower[first].isdigit()):
            continue  # a comma before "and", or an age
        if not use or use.kind != "name" or use.bearer.type != PERSON or use.end != last:
            return None
        if any(c.upos[t] not in ("NOUN", "PROPN", "ADJ", "DET", "PRON") for t in range(first, use.first)):
            return None
        names.append(_clean(c, use, use.bearer))
        joiner = c.lower[first - 1]
    if not 2 <= len(names) <= 4 or joiner != "and":
        return None
    text = f"{', '.join(names[:-1])} and {names[-1]}"
    return Name(mention, ((-1, text),), grammar.head(mention), start, end, proper=True, plural=True)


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
