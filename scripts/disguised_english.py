"""English documents with the morphology of other kinds of language.

The open corpora that a bundled model may learn from have few pronouns like those of Chinese or Arabic.
"""

from __future__ import annotations

from dataclasses import replace
from itertools import accumulate

from coreftree import Chain, Document
from coreftree.languages import get_language
from coreftree.languages.language import format_features, parse_features
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.labels import stable_hash
from coreftree.mentions.morphology import ANIMATE, FEMININE, INANIMATE, MASCULINE, NEUTER
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens


def _mentions(document: Document) -> Mentions:
    tokens = Tokens(document, get_language("en"))
    return Mentions(tokens, from_dependencies(tokens))


def _arbitrary_gender(word: str) -> str:
    return ("Masc", "Fem")[stable_hash(word.lower()) >> 8 & 1]


def with_grammatical_gender(document: Document) -> Document:
    """As in Arabic or French: every noun is masculine or feminine, and "it" is "he" or "she" to match.

    In half of the documents, a plural of things also counts as feminine singular, as in Arabic.
    """
    mentions = _mentions(document)
    features = list(map(parse_features, document.feats))
    nouns = [token for token, pos in enumerate(document.upos) if pos in ("NOUN", "PROPN")]
    things = set(mentions.head[mentions.agreement.animacy == INANIMATE].tolist())
    for token in nouns:
        features[token]["Gender"] = _arbitrary_gender(document.lemmas[token])
        if token in things and features[token].get("Number") == "Plur" and stable_hash(document.id) & 1:
            features[token] |= {"Gender": "Fem", "Number": "Plur,Sing"}
    for token, own in enumerate(features):
        if own.get("Gender") == "Neut":
            own["Gender"] = "Masc" if document.deprels[token] == "expl" else _arbitrary_gender(str(token))
    for chain in document.chains:
        heads = [document.dependency_head(mention.tokens) for mention in chain]
        sexes = [parse_features(document.feats[head]).get("Gender") for head in heads]
        sex = next((gender for gender in sexes if gender in ("Masc", "Fem")), None)
        last_noun = None
        for head in heads:
            if document.upos[head] in ("NOUN", "PROPN"):
                last_noun = features[head]
                last_noun["Gender"] = sex or last_noun["Gender"]
            elif last_noun and not sex and features[head].get("Person") == "3":
                if last_noun.get("Number") == "Plur,Sing":
                    features[head]["Number"] = "Sing"
                if features[head].get("Number") == "Sing":
                    features[head]["Gender"] = last_noun["Gender"]
    return replace(document, feats=tuple(map(format_features, features)))


def without_inflection(document: Document) -> Document:
    """As in Chinese: no articles, hardly any number, and gender and animacy by meaning."""
    mentions = _mentions(document)
    gender, _, _, animacy = (column.tolist() for column in mentions.agreement)
    feats = list(document.feats)
    for mention in mentions.index[~mentions.coordinated]:
        head = mentions.head[mention]
        features = parse_features(feats[head])
        features["Gender"] = {MASCULINE: "Masc", FEMININE: "Fem", NEUTER: "Neut"}.get(gender[mention], "")
        features["Animacy"] = {ANIMATE: "Hum", INANIMATE: "Inan"}.get(animacy[mention], "")
        if document.upos[head] == "NOUN" and not (gender[mention] & (MASCULINE | FEMININE)):
            features["Number"] = "Plur" * (animacy[mention] == ANIMATE and features.get("Number") == "Plur")
        feats[head] = format_features(features)
    governors = set(document.heads)
    kept = [token in governors or "PronType=Art" not in feats[token] for token in range(len(feats))]
    return _keeping(replace(document, feats=tuple(feats)), kept)


def _keeping(document: Document, kept: list[bool]) -> Document:
    """The document without some leaves of its trees."""
    place = [0, *accumulate(kept)]
    tokens = [token for token, keep in enumerate(kept) if keep]
    columns = {
        layer: tuple(getattr(document, layer)[token] for token in tokens)
        for layer in document.layers & {"lemmas", "tags", "upos", "feats", "deprels", "speakers"}
    }
    shorter = Document.from_sentences(
        ([document.words[token] for token in range(*bounds) if kept[token]] for bounds in document.sentences),
        id=f"{document.id} without inflection",
        heads=tuple(place[head] if (head := document.heads[token]) >= 0 else -1 for token in tokens),
        **columns,
    )
    ranges = ([(place[m.token_start], place[m.token_end]) for m in chain] for chain in document.chains)
    chains = (tuple(shorter.mention(start, end) for start, end in chain if start < end) for chain in ranges)
    return shorter.with_chains(Chain(mentions) for mentions in chains if mentions)
