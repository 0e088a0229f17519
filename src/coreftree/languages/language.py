"""The shape of a language's facts. Every default says that nothing is known."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from coreftree.languages.layout_words import LayoutWords
from coreftree.languages.tag_set import TagSet
from coreftree.languages.treebank import Treebank, Words

Features = dict[str, str]
"""UD morphology by name, such as {"Gender": "Fem"}."""

ENGLISH_TEMPLATES = str(Path(__file__).parent / "english" / "english.templates")
"""The templates that Fernandes et al. 2014, section 7.5, merge with those of Chinese and Arabic."""


def words(listing: str) -> Words:
    return frozenset(listing.split())


def table(groups: Mapping[str, str]) -> dict[str, str]:
    """Expand {"key key ...": value} into one entry for each key."""
    return {key: value for keys, value in groups.items() for key in keys.split()}


def parse_features(feats: str) -> Features:
    return dict(feature.partition("=")[::2] for feature in feats.split("|") if feature)


def format_features(features: Features) -> str:
    return "|".join(f"{name}={features[name]}" for name in sorted(features, key=str.lower) if features[name])


@dataclass(frozen=True, eq=False)
class Language:
    """All words are in the form that `normalise` gives."""

    code: str
    name: str
    normalise: Callable[[str], str] = str.lower
    script: str | None = None
    """The first word of its letters' Unicode names. Text in another script gets a warning."""
    common_words: Words = frozenset()
    """Frequent words that other languages of its script lack. A text with enough of them is in it."""
    treebank: Treebank = field(default_factory=Treebank)
    fills_gaps: bool = False
    """Whether to work out from the annotation what the tables leave open; see `mentions.inference`."""
    base_form: Callable[[str], str] = str
    """With `fills_gaps`: a noun or its lemma without what does not count when words are matched."""
    describe_noun: Callable[[str, bool, Features], Features] | None = None
    """With `fills_gaps`: a noun's morphology, from the word, whether it is a name, and what the file says."""
    learned_pronouns: Mapping[str, str] = field(default_factory=dict)
    """With `fills_gaps`: a model's pronoun list, drawn from its training data. It adds to the file's."""
    shortens: Callable[[str, str], bool] | None = None
    """Whether one name is short for another, where that does not show in whole words."""
    pronouns: Mapping[str, str] = field(default_factory=dict)
    """The UD morphology of each pronoun. It overrides the file's."""
    subject_pronouns: Mapping[str, str] = field(default_factory=dict)
    """Those of the third person that rewriting replaces: Sing, Plur, or "" for either. Else tags decide."""
    inflects_names: bool = True
    """Whether a name without an article may have another form where it is no subject."""
    conjunction: str = ""
    """The word before the last name of a list."""
    determiners: Mapping[str, str] = field(default_factory=dict)
    """definite, indefinite, demonstrative, quantifier or negative. Other words go by their morphology."""
    enclitics: Words = frozenset()
    """Tokens that running text writes onto the word before them."""
    possessive_marks: Words = frozenset()
    speech_verbs: Words = frozenset()
    naming_verbs: Words = frozenset()
    """Words between a noun and its name: "a man named Tom"."""
    before_topics: Words = frozenset()
    """The last words of "What is" and "Tell me about", after which a noun with a capital is a name."""
    impersonal_pronouns: Words = frozenset()
    """Pronouns that can be empty subjects, like the "it" of "it is raining"."""
    impersonal_predicates: Words = frozenset()
    raising_verbs: Words = frozenset()
    """Verbs whose subject is empty before a clause: "it seems that..."."""
    titles: Mapping[str, str] = field(default_factory=dict)
    """Words before a person's name, with the gender that they imply: Masc, Fem or none."""
    company_suffixes: Words = frozenset()
    name_prefixes: tuple[str, ...] = ()
    """The words that are written onto the front of a name, the longest first."""
    name_endings: Words | None = None
    """The endings that a name can take. None allows any few letters."""
    name_adjectives: Words = frozenset()
    """The endings that make an adjective of a name."""
    capitals_mark_names: bool = False
    """Whether a word with a capital inside a sentence is nearly always a name."""
    whole_name: Callable[[str, int, int], tuple[int, int]] | None = None
    """Where no spaces tell: the range of a person's name, from a text and the range that a model found."""
    contrasts: Words = frozenset()
    """Modifiers that set a thing apart from another of its kind."""
    layout: LayoutWords = field(default_factory=LayoutWords)
    lexicon: str | None = None
    """The bundled table of gender, number, animacy and class."""
    front_end: str | None = None
    """What parses plain text in this language: a `FrontEndEntry`, as "module:name"."""
    grammar: str | None = None
    """What rewriting must know of it: a subclass of `Grammar`, as "module:name"."""
    reader: str | None = None
    """What finds its names, definitions and speakers: a subclass of `Reader`, as "module:name"."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """The language's own values for the settings of `latent-trees`."""
    tag_set: TagSet | None = None
    """What a model learned of its training data's labels. Set it with `with_tag_set`."""
    parser: Any = None
    """The user's spaCy pipeline, or its name, which parses in place of the front end."""

    @property
    def learned_tags(self) -> bool:
        return bool(self.tag_set and self.tag_set.upos)

    def with_tag_set(self, tag_set: TagSet | None) -> Language:
        if tag_set is None:
            return self
        return replace(self, tag_set=tag_set, treebank=tag_set.treebank() if tag_set.upos else self.treebank)
