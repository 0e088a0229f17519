"""The evidence for an entity's type. The tagger errs on one name in four, so its verdict is one vote."""

from __future__ import annotations

from coreftree.languages.language import parse_features, words
from coreftree.surface.columns import Columns
from coreftree.surface.english.descriptions import stated_nouns
from coreftree.surface.english.words import (
    RANKS,
    SURNAMES_TOO,
    TRADES,
    TYPE_OF_CLASS,
    TYPE_OF_NOUN,
    is_given_name,
)
from coreftree.surface.spans import Key, NameSpan, Votes
from coreftree.surface.words import (
    CLOSING_QUOTES,
    CLUB_FORMS,
    LEGAL_FORMS,
    OPENING_QUOTES,
    ORGANIZATION,
    PERSON,
    PLACE,
)

_OF_BODIES = words(
    "joined joins join rejoined founded co-founded acquired sued attended played plays play playing signed "
    "signing worked works working loan loaned debut studied educated graduated taught professor lecturer "
    "degree member members ceo chairman founder co-founder director manager coach subsidiary division "
    "affiliate branch employee employees executive spokesman spokeswoman spokesperson shareholders "
    "headquarters politician candidate frontman guitarist drummer vocalist"
)
"""Words on which an organisation's name depends: "joined X", "a member of X", "an X spokesman"."""
_OF_PEOPLE = words(
    "born died married graduated educated elected appointed buried asked replied answered exclaimed shouted "
    "cried whispered murmured muttered recalled laughed smiled grinned nodded sighed thought wondered"
)
"""Verbs whose subject is a person."""
_FOUNDED = words("founded established formed incorporated acquired disbanded dissolved headquartered")
_DEPENDENTS = ("obj", "obl", "nmod", "compound")
_COUNTRIES = words("us usa uk uae ussr prc")


def head_noun(key: Key) -> str:
    """The word that says what a name stands for: "bank" in "Bank of England" and in "Acme Bank 2"."""
    cut = next((place for place, word in enumerate(key) if place and word in ("of", "for", "on")), len(key))
    return next((word for word in reversed(key[:cut]) if not word[0].isdigit()), "")


def form_votes(c: Columns, key: Key, capitals: bool) -> Votes:
    """What a name's own words say."""
    noun = head_noun(key)
    if len(key) == 1:
        counted = c.look_up(noun).counted
        if capitals and noun in _COUNTRIES:
            yield PLACE, 3
        elif capitals and len(noun) < 7:
            yield from ((ORGANIZATION, 1.5), (PERSON, -1))
        elif counted:
            yield PERSON, -0.6 if counted == "neuter" else 0.6 * (counted != "plural")
        return
    given = is_given_name(c, key[0]) or (len(key[0]) == 1 and key[0].isalpha())
    if key[-1] in LEGAL_FORMS or key[0] in CLUB_FORMS:
        yield ORGANIZATION, 10
    elif noun in RANKS:
        yield PERSON, 4
    elif noun in TYPE_OF_NOUN:
        surname = given and noun in SURNAMES_TOO and len(key) == 2
        yield (PERSON, 0.5) if surname else (TYPE_OF_NOUN[noun], 4)
    elif noun in TRADES and not (given and noun in ("post", "steel")):
        yield ORGANIZATION, 2.5
    elif {"house", "of"} <= set(key) or (noun in ("center", "centre") and "for" in key):
        yield ORGANIZATION, 3
    elif key[0] in ("lake", "mount", "river", "port", "fort", "cape"):
        yield PLACE, 2
    elif given and not any(word.isdigit() or word in ("and", "of") for word in key):
        yield PERSON, 0.8 if c.look_up(noun).counted == "neuter" else 1.5
    elif any(TYPE_OF_NOUN.get(word) == ORGANIZATION for word in key[1:]):
        yield ORGANIZATION, 1.5  # "World Wildlife Fund Mexico"
    elif (entry := c.look_up(noun)).category and entry.counted in ("neuter", "plural"):
        yield from ((PERSON, -1), (ORGANIZATION, 0.3))
        if entry.counted == "plural" and entry.category in ("animal", "person"):  # a team
            yield ORGANIZATION, 1.5
        elif entry.category in ("group", "location"):
            yield TYPE_OF_CLASS[entry.category], 1.2


def context_votes(c: Columns, span: NameSpan, number: int) -> Votes:
    """What the words around a name say, where it stands for the nth time."""
    before, after, governor = c.lower[span.first - 1], c.lower[span.end], c.lower[c.heads[span.head]]
    modifier = c.deprels[span.head] in ("compound", "amod") and span.first == span.start
    if c.tags[span.end - 1] == "NNPS" and number == 1:
        yield PERSON, -1.5
    if span.title:
        yield PERSON, 3
    elif before == "the" and not modifier and after != "'s":
        yield PERSON, -1
        if len(span.key) > 1 and span.key[-1].endswith("s") and head_noun(span.key) not in TYPE_OF_NOUN:
            yield ORGANIZATION, 1.3 / number  # a team or a band
    if c.words[span.start - 1] in OPENING_QUOTES and c.words[span.end] in CLOSING_QUOTES:
        yield "abstract", 1.3
    if after == "(" and c.lower[span.end + 1] in ("born", "née", "died"):
        yield PERSON, 3
    relation, preposition = c.deprels[span.head], c.lower[span.first - 1 - (before == "the")]
    if relation.startswith("nsubj") and governor in _OF_PEOPLE:
        yield PERSON, 1.5
    elif relation == "nsubj:pass" and governor in _FOUNDED:
        yield from ((ORGANIZATION, 2), (PERSON, -2))
    elif preposition in ("in", "near") and not modifier and after != "'s":
        yield from ((PLACE, 0.7), (PERSON, -0.7))
    elif governor in _OF_BODIES and relation.startswith(_DEPENDENTS) and preposition not in ("by", "to"):
        yield from ((ORGANIZATION, 1.5), (PERSON, -0.5))
    for noun in () if modifier else stated_nouns(c, span):
        yield from noun_votes(c, noun, 4)


def noun_votes(c: Columns, token: int, weight: float) -> Votes:
    """What a common noun says of whatever it describes."""
    word = c.lower[token]
    if word in TYPE_OF_NOUN:
        yield TYPE_OF_NOUN[word], weight
    elif (found := TYPE_OF_CLASS.get(c.entry(token).category)) and c.tags[token] != "NNS":
        yield found, weight / 2


def mention_votes(c: Columns, head: int) -> Votes:
    """What a pronoun or a description says of its entity."""
    if gender := parse_features(c.language.pronouns.get(c.lower[head], "")).get("Gender"):
        yield PERSON, -0.7 if gender == "Neut" else 0.7
    elif c.upos[head] != "PRON":
        yield from noun_votes(c, head, 1)
