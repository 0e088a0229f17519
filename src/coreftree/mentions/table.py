"""The candidate mentions of a document, with each attribute as a column that is computed when first read."""

from __future__ import annotations

import numpy as np

from coreftree.caching import cached_property
from coreftree.mentions.agreement import Agreement, find_agreement
from coreftree.mentions.discourse import Discourse, analyse_discourse
from coreftree.mentions.labels import Labels, first_true
from coreftree.mentions.morphology import (
    ARTICLE,
    DEMONSTRATIVE,
    FIRST,
    PERSONAL,
    SECOND,
    SINGULAR,
    describe,
)
from coreftree.mentions.short_forms import full_forms
from coreftree.mentions.spans import LONGEST_MENTION, Spans
from coreftree.mentions.tokens import NONE, Tokens

_ENTITY_TYPES = {
    "PERSON": "person", "ORG": "organization", "GPE": "place", "LOC": "place", "FAC": "place",
    "DATE": "time", "TIME": "time", "EVENT": "event", "PRODUCT": "object", "WORK_OF_ART": "abstract",
    "LAW": "abstract", "LANGUAGE": "abstract", "MONEY": "quantity", "PERCENT": "quantity",
    "QUANTITY": "quantity",
}  # fmt: skip


class Mentions:
    """Rows are in text order. `start`, `end` and `head` are tokens."""

    def __init__(self, tokens: Tokens, spans: Spans) -> None:
        self.tokens = tokens
        self.start, self.end, self.head = spans
        self.count = len(self.start)
        self.index = np.arange(self.count)
        self.length = self.end - self.start
        self.sentence = tokens.sentence[self.head]
        self.origin = tokens.firsts.searchsorted(self.head, "right") - 1
        """Which of the joined documents each is from. Nothing about one may depend on another."""
        self.head_word = tokens.word[self.head]
        self.relation = tokens.relation[self.head]
        self.governor = tokens.governor[self.head]
        self.coordinated = self.holds(tokens.child(tokens.relation.is_("conj"))[self.head])
        self.pronoun_type = np.where(self.coordinated, 0, tokens.morphology.pronoun_type[self.head])
        self.pronoun = ~self.coordinated & (
            (self.pronoun_type == PERSONAL)
            | ((self.pronoun_type == DEMONSTRATIVE) & (self.length == 1))
            | ((self.pronoun_type == 0) & tokens.pos.is_("PRON")[self.head])
        )
        self.proper = tokens.pos.is_("PROPN")[self.head]
        self.verbal = tokens.pos.is_("VERB", "AUX")[self.head] & (self.length == 1)

    def holds(self, tokens: np.ndarray) -> np.ndarray:
        """Whether each mention covers the token given for it."""
        return (self.start <= tokens) & (tokens < self.end)

    def by_origin(self, keys: np.ndarray) -> np.ndarray:
        """Keys that are equal only within a document."""
        return keys * len(self.tokens.firsts) + self.origin

    def join(self, start: np.ndarray, end: np.ndarray) -> Labels:
        words = self.tokens.words
        ranges = zip(start.tolist(), np.minimum(end, start + LONGEST_MENTION).tolist(), strict=True)
        return Labels.of([" ".join(words[first:last]) for first, last in ranges])

    @cached_property
    def bare_end(self) -> np.ndarray:
        """The end without a possessive mark."""
        return self.end - (self.tokens.possessive_mark[self.end - 1] & (self.length > 1))

    @cached_property
    def bare_start(self) -> np.ndarray:
        """The start without an article or demonstrative."""
        return self.start + (self.tokens.pos.is_("DET")[self.start] & (self.start < self.head))

    @cached_property
    def full_form(self) -> np.ndarray:
        """The mention whose words each one counts as having: itself, or the name that it is short for."""
        return full_forms(self)

    @cached_property
    def text(self) -> Labels:
        return self.join(self.start, self.bare_end)[self.full_form]

    @cached_property
    def bare_text(self) -> Labels:
        return self.join(self.bare_start, self.bare_end)[self.full_form]

    @cached_property
    def core_end(self) -> np.ndarray:
        """The end without what follows the head, or the name that the head is part of."""
        return np.where(self.coordinated, self.bare_end, self.name_end)

    @cached_property
    def core_text(self) -> Labels:
        return self.join(self.bare_start, self.core_end)[self.full_form]

    @cached_property
    def name_start(self) -> np.ndarray:
        """Where the run of proper nouns around the head begins."""
        before = self.tokens.last_up_to(~self.tokens.pos.is_("PROPN"))[self.head]
        return np.clip(before + 1, self.start, self.head)

    @cached_property
    def name_end(self) -> np.ndarray:
        after = self.tokens.first_from(~self.tokens.pos.is_("PROPN"))[self.head]
        return np.clip(np.where(after == NONE, self.end, after), self.head + 1, self.end)

    @cached_property
    def key_word(self) -> Labels:
        """The word that mentions of one entity share. UD heads a name by its first word; this is its last."""
        tokens = self.tokens
        suffix = tokens.word.among(tokens.language.company_suffixes)[self.name_end - 1]
        return tokens.word[np.maximum(self.name_end - 1 - suffix, self.name_start)[self.full_form]]

    @cached_property
    def root(self) -> Labels:
        """The first letters of the head, which "decided" shares with "decision"."""
        return self.head_word.map(lambda word: word[:4])

    @cached_property
    def name_type(self) -> Labels:
        return self.tokens.name_type[self.head]

    @cached_property
    def named(self) -> np.ndarray:
        """Proper names: a proper noun heads the mention, or a named entity holds its head."""
        return (self.proper | (self.name_type.ids != 0)) & ~self.coordinated

    @cached_property
    def entity_type(self) -> Labels:
        tokens = self.tokens
        predicted = tokens.column(tokens.document.entity_types)[self.head]
        learned = tokens.language.tag_set.names if tokens.language.tag_set else {}
        types = {label: label.lower() for label in learned} | _ENTITY_TYPES
        return predicted.where(predicted.ids != 0, self.name_type.map(lambda name: types.get(name, "")))

    @cached_property
    def agreement(self) -> Agreement:
        return find_agreement(self)

    @cached_property
    def determiner(self) -> Labels:
        """definite, indefinite, demonstrative, quantifier, negative, possessed or numeral; else blank."""
        tokens = self.tokens
        morphology = tokens.morphology
        kinds = (
            "",
            "definite",
            "indefinite",
            "demonstrative",
            "quantifier",
            "negative",
            "possessed",
            "numeral",
        )
        listed = tokens.word.lookup(lambda word: kinds.index(tokens.language.determiners.get(word, "")))
        by_type = np.select(
            [morphology.pronoun_type == DEMONSTRATIVE, morphology.pronoun_type == ARTICLE],
            [3, np.where(morphology.definite > 0, morphology.definite, 2)],
            4,
        )
        kind = np.where(listed > 0, listed, by_type) * tokens.relation.is_("det")
        kind = np.where(tokens.deprel.is_("nmod:poss", "det:poss") | (morphology.possessive > 0), 6, kind)
        found = tokens.child(kind > 0)[self.head]
        numeral = self.holds(tokens.child(tokens.relation.is_("nummod"))[self.head])
        otherwise = np.where(numeral, 7, morphology.definite[self.head])
        return Labels.named(kinds, np.where(self.holds(found), kind[found], otherwise))

    @cached_property
    def reflexive(self) -> np.ndarray:
        return self.tokens.morphology.reflexive[self.head] > 0

    @cached_property
    def possessive(self) -> np.ndarray:
        marked = self.tokens.deprel.is_("nmod:poss", "det:poss")[self.head] | (self.bare_end < self.end)
        return marked | (self.tokens.morphology.possessive[self.head] > 0)

    @cached_property
    def kind(self) -> Labels:
        """pronoun, name, verb or nominal."""
        codes = first_true(self.pronoun, self.proper, self.verbal)
        return Labels.named(("pronoun", "name", "verb", "nominal"), codes)

    @cached_property
    def citation(self) -> Labels:
        """A pronoun's kind, the same for all its cases and in every language: "third person plural"."""
        gender, number, person, _ = self.agreement
        zero = self.tokens.empty[self.head]
        codes = gender | number << 3 | person << 6 | (self.pronoun_type == DEMONSTRATIVE) << 9 | zero << 10
        distinct, rows = np.unique(np.where(self.pronoun, codes, NONE), return_inverse=True)
        citation = Labels.named([_citation(code) for code in distinct.tolist()], rows)
        language = self.tokens.language
        if language.tag_set is None or language.pronouns:
            return citation
        # A learned tag set has no morphology, so a pronoun goes by its paradigm.
        forms = {word: f"pronoun like {form!r}" for word, form in language.tag_set.pronouns.items()}
        paradigm = self.head_word.map(lambda word: forms.get(word, ""))
        return paradigm.where(self.pronoun & (paradigm.ids != 0), citation)

    @cached_property
    def fine_type(self) -> Labels:
        """A pronoun's citation form; for any other mention its kind, with a nominal's determiner."""
        nominal = self.determiner.map(lambda determiner: f"{determiner or 'bare'} nominal")
        return self.citation.where(self.pronoun, nominal.where(self.kind.is_("nominal"), self.kind))

    @cached_property
    def largest(self) -> np.ndarray:
        """Whether no larger mention has this head. A coordination and its first conjunct both count."""
        largest = np.zeros(self.count, bool)
        largest[np.unique(self.head * 2 + self.coordinated, return_index=True)[1]] = True
        return largest

    @cached_property
    def at_token(self) -> np.ndarray:
        """For each token, the largest mention that it heads."""
        mentions = np.full(self.tokens.count + 1, NONE)
        mentions[self.head[::-1]] = self.index[::-1]
        return mentions

    @cached_property
    def contained(self) -> np.ndarray:
        """The number of mentions that begin inside each mention."""
        return np.searchsorted(self.start, self.end) - self.index - 1

    @cached_property
    def embedding(self) -> np.ndarray:
        """The number of mentions around each mention."""
        return self.index - np.searchsorted(np.sort(self.end), self.start, side="right")

    @cached_property
    def pleonastic(self) -> np.ndarray:
        """Pronouns that refer to nothing: "it is raining", "it is hard to say"."""
        tokens, language = self.tokens, self.tokens.language
        clause = tokens.has_child("ccomp", "csubj")
        raising = tokens.word.among(language.raising_verbs) & tokens.has_child("ccomp")
        empty = (
            tokens.word.among(language.impersonal_predicates) | raising | (clause & tokens.has_child("cop"))
        )
        subject = self.head_word.among(language.impersonal_pronouns) & self.relation.is_("nsubj")
        return self.pronoun & (self.relation.is_("expl") | (subject & empty[self.governor]))

    @cached_property
    def discourse(self) -> Discourse:
        return analyse_discourse(self.tokens)

    @cached_property
    def speaker_id(self) -> np.ndarray:
        return self.discourse.speaker_id[self.head]

    @cached_property
    def speaking(self) -> np.ndarray:
        """Singular first-person pronouns."""
        return self.pronoun & (self.agreement.person == FIRST) & (self.agreement.number == SINGULAR)

    @cached_property
    def addressed(self) -> np.ndarray:
        """Second-person pronouns."""
        return self.pronoun & (self.agreement.person == SECOND)

    @cached_property
    def participant(self) -> np.ndarray:
        """The speaker that a mention stands for, or -1: the speaker for "I", the addressee for "you", and
        for a name or the subject of "said", whoever speaks under it."""
        tokens, discourse = self.tokens, self.discourse
        named = np.full(tokens.count + 1, NONE)
        named[discourse.quoted_addressee] = discourse.addressee
        named[discourse.quoted_speaker] = discourse.speaker_id
        participant = np.where(self.largest, named[self.head], NONE)
        if tokens.document.speakers is not None:
            ids: dict[str, int] = {}
            for speaker_id, speaker in enumerate(tokens.column(tokens.document.speakers).names):
                for word in speaker.replace("_", " ").split():
                    word = tokens.language.normalise(word)
                    ids[word] = speaker_id if ids.get(word, speaker_id) == speaker_id else NONE
            by_name = self.key_word.lookup(lambda word: ids.get(word, NONE))
            participant = np.where(self.proper & ~self.coordinated & (by_name != NONE), by_name, participant)
        participant = np.where(self.addressed, discourse.addressee[self.head], participant)
        return np.where(self.speaking, self.speaker_id, participant)

    @cached_property
    def acronym(self) -> Labels:
        """The initials of a name of several words, or a word in capitals without its dots; else blank."""
        forms = self.tokens.document.words
        acronyms = [""] * self.count
        for mention in np.flatnonzero(self.proper & (self.length < 12)).tolist():
            words = forms[self.bare_start[mention] : self.bare_end[mention]]
            if len(words) == 1:
                letters = words[0].replace(".", "") if words[0].isupper() else ""
            else:
                words = words[: words.index("(")] if "(" in words else words
                letters = "".join([word[0] for word in words if word[:1].isupper()])
            acronyms[mention] = letters if len(letters) > 1 else ""
        return Labels.of(acronyms)


def _citation(code: int) -> str:
    if code == NONE:
        return ""
    person = describe(code >> 6 & 7, "first", "second", "third")
    parts = (
        "dropped" if code >> 10 & 1 else "",
        "demonstrative" if code >> 9 & 1 else "",
        person and f"{person} person",
        describe(code >> 3 & 7, "singular", "plural", "dual"),
        describe(code & 7, "masculine", "feminine", "neuter"),
        "pronoun",
    )
    return " ".join(filter(None, parts))
