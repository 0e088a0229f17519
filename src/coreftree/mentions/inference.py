"""What a treebank leaves unsaid, worked out from what it does say, for a language whose tables are few."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import replace
from functools import lru_cache

from coreftree.document import Document
from coreftree.languages import Language
from coreftree.languages.language import Features, format_features, parse_features

_NOUNS = ("NOUN", "PROPN")
_NOMINALS = (*_NOUNS, "PRON")
_CONCORD = ("Gender", "Number")


def with_inferences(document: Document, language: Language) -> Document:
    """The document with fuller morphology, and with lemmas by which its words can be matched."""
    if document.upos is None:
        return document
    document = _without_particles(document)
    assert document.upos is not None
    blank = ("",) * len(document.words)
    rows = zip(document.words, document.lemmas or blank, document.upos, document.feats or blank, strict=True)
    described = [_describe(language, *row) for row in rows]
    lemmas, feats = [row[0] for row in described], [row[1] for row in described]
    if document.heads is not None and document.deprels is not None:
        tree = _Tree(document, feats)
        tree.describe_dropped_pronouns()
        tree.describe_possessors()
    return replace(document, lemmas=tuple(lemmas), feats=tuple(feats))


def _without_particles(document: Document) -> Document:
    """Where lemmas and tags list a word's morphemes (미국+에서, nq+jca), a noun loses its particles.

    Such treebanks tag a noun with a case particle as an adverb or a conjunction.
    """
    if not document.lemmas or not document.tags or not any("+" in tag for tag in document.tags):
        return document
    assert document.upos is not None
    stems = [tag.partition("+")[0] for tag in document.tags]
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for stem, pos in zip(stems, document.upos, strict=True):
        if pos in _NOMINALS:
            seen[stem][pos] += 1
    initials = Counter(stem[:1] for stem, pos in zip(stems, document.upos, strict=True) if pos == "NOUN")
    nominal = max(initials, key=initials.__getitem__, default=None)
    lemmas, upos = list(document.lemmas), list(document.upos)
    for token, (lemma, tag) in enumerate(zip(document.lemmas, document.tags, strict=True)):
        if tag[:1] == nominal and lemma.count("+") == tag.count("+") > 0:
            morphemes = list(zip(lemma.split("+"), tag.split("+"), strict=True))
            last = max(place for place, (_, part) in enumerate(morphemes) if part[:1] == nominal)
            lemmas[token] = "".join(morpheme for morpheme, _ in morphemes[: last + 1])
            if upos[token] in ("ADV", "CCONJ", "SCONJ"):
                kinds = seen[stems[token]]
                upos[token] = max(kinds, key=kinds.__getitem__, default="NOUN")
    return replace(document, lemmas=tuple(lemmas), upos=tuple(upos))


@lru_cache(maxsize=50_000)
def _describe(language: Language, form: str, lemma: str, pos: str, feats: str) -> tuple[str, str]:
    """A word's lemma and morphology, as far as they do not depend on other words."""
    word, features = language.normalise(form), parse_features(feats)
    lemma = language.normalise(lemma) or word
    if pos in _NOUNS and language.describe_noun:
        features = language.describe_noun(word, pos == "PROPN", features)
    elif pos == "PRON":
        features = parse_features(language.learned_pronouns.get(word, "")) | features
        if language.tag_set and word in language.tag_set.pronouns:
            lemma = language.tag_set.pronouns[word]
            features.setdefault("PronType", "Prs")
        if "Person" in features:
            features.setdefault("PronType", "Prs")
    if pos in ("PRON", "DET") and word in language.pronouns:
        features = {"Poss": features.get("Poss", "")} | parse_features(language.pronouns[word])
    return language.base_form(lemma) if pos in (*_NOUNS, "ADJ") else lemma, format_features(features)


class _Tree:
    """The inferences that read a word's neighbours in the tree. They change `feats` in place."""

    def __init__(self, document: Document, feats: list[str]) -> None:
        assert document.heads is not None and document.deprels is not None and document.upos is not None
        self.document, self.feats = document, feats
        self.heads, self.upos = document.heads, document.upos
        self.relations = [deprel.partition(":")[0] for deprel in document.deprels]

    def features(self, token: int) -> Features:
        return parse_features(self.feats[token])

    def describe_dropped_pronouns(self) -> None:
        """An empty subject has the person and number of its verb, or of that verb's auxiliary."""
        dropped = [token for token in self.document.empty_nodes if self.upos[token] in ("PRON", "")]
        helpers: dict[int, list[int]] = defaultdict(list)
        for token, relation in enumerate(self.relations if dropped else ()):
            if relation in ("aux", "cop"):
                helpers[self.heads[token]].append(token)
        for token in dropped:
            features, governor = {"PronType": "Prs"}, self.heads[token]
            if self.relations[token] == "nsubj" and governor >= 0:
                verbs = map(self.features, (*helpers[governor], governor))
                finite = next((verb for verb in verbs if "Person" in verb), {})
                features |= {name: finite.get(name, "") for name in ("Person", *_CONCORD)}
            self.feats[token] = format_features(features | self.features(token))

    def describe_possessors(self) -> None:
        """Mark pronouns that own a noun, and drop the gender and number that merely echo that noun's."""
        pronouns = [
            token
            for token, feats in enumerate(self.feats)
            if "PronType=Prs" in feats and self.relations[token] in ("nmod", "det") and self.heads[token] >= 0
        ]
        with_adposition = {head for head, pos in zip(self.heads, self.upos, strict=True) if pos == "ADP"}
        lemmas = self.document.lemmas or self.document.words
        independent = {lemmas[token] for token in pronouns if self._differs_from_governor(token)}
        for token in pronouns:
            features = self.features(token)
            always_agrees = "Person" not in features and lemmas[token] not in independent
            if features.get("Poss") and (always_agrees or self.upos[token] == "DET"):
                features |= dict.fromkeys(_CONCORD, "")
            elif self.upos[token] == "PRON" and token not in with_adposition:
                features["Poss"] = "Yes"
            self.feats[token] = format_features(features)

    def _differs_from_governor(self, token: int) -> bool:
        own, other = self.features(token), self.features(self.heads[token])
        return any(name in own and name in other and own[name] != other[name] for name in _CONCORD)
