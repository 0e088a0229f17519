"""Features in UD terms, so that their weights mean the same in any language, and a few that read words."""

from __future__ import annotations

import numpy as np

from coreftree.arcs.features import Feature, of_mention, of_pair, of_word, ternary, up_to
from coreftree.arcs.history import cluster_attribute, cluster_shares, earlier_and_later, rank_among
from coreftree.arcs.pairs import Pairs
from coreftree.arcs.paper_features import neighbour
from coreftree.arcs.rule_sieves import SIEVES
from coreftree.arcs.rules import apply_rules
from coreftree.learning.graph import ROOT
from coreftree.mentions.agreement import agree
from coreftree.mentions.labels import Labels, first_true
from coreftree.mentions.morphology import describe
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import NONE

_DOUBLING = (1, 2, 3, 5, 8, 16, 32)
_ATTRIBUTES = {
    "gender": ("masculine", "feminine", "neuter"),
    "number": ("singular", "plural", "dual"),
    "person": ("first", "second", "third"),
    "animacy": ("animate", "inanimate"),
}
_MODIFIERS = ("amod", "compound", "nummod", "nmod", "acl", "appos", "conj")


def _in_words(bits: np.ndarray, attribute: str) -> Labels:
    return Labels.named([describe(code, *_ATTRIBUTES[attribute]) or "unknown" for code in range(8)], bits)


def _attribute(name: str) -> Feature:
    return of_mention(
        name, f"{{who}}'s {name} is {{}}", lambda m: _in_words(getattr(m.agreement, name), name)
    )


def _comparison(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """0 for a clash, 1 where either is unknown, 2 for an overlap and 3 for the same value."""
    return agree(first, second).astype(np.uint8) + (first & second != 0) + ((first == second) & (first != 0))


def _comparison_phrases(subject: str, name: str) -> tuple[str, ...]:
    return tuple(f"{subject} {verb} in {name}" for verb in ("clash", "may agree", "overlap", "agree"))


def _agreement(name: str) -> Feature:
    def compare(p: Pairs) -> np.ndarray:
        bits = getattr(p.mentions.agreement, name).astype(np.uint8)
        return _comparison(bits[p.i], bits[p.j])

    return of_pair(f"same_{name}", _comparison_phrases("the two", name), compare)


def _cluster_agreement(name: str) -> Feature:
    def compare(p: Pairs) -> np.ndarray:
        bits = getattr(p.mentions.agreement, name).astype(np.uint8)
        return _comparison(cluster_attribute(p.mentions, bits)[p.i], bits[p.j])

    return of_pair(
        f"chain_{name}", _comparison_phrases("the anaphor and the antecedent's chain", name), compare
    )


def _modifiers(m: Mentions) -> Labels:
    tokens = m.tokens
    bits = sum(
        m.holds(tokens.child(tokens.relation.is_(name))[m.head]) << k for k, name in enumerate(_MODIFIERS)
    )
    distinct, rows = np.unique(bits, return_inverse=True)
    return Labels.named(
        [describe(code, *_MODIFIERS).replace(" or ", ", ") for code in distinct.tolist()], rows
    )


def _clause(m: Mentions) -> Labels:
    """What else hangs from the governor: it tells an empty "it" from one that refers."""
    tokens, names = m.tokens, ("cop", "ccomp", "csubj", "xcomp", "obj", "advcl")
    bits = sum(tokens.has_child(name)[m.governor] << k for k, name in enumerate(names))
    distinct, rows = np.unique(bits, return_inverse=True)
    return Labels.named([describe(code, *names).replace(" or ", ", ") for code in distinct.tolist()], rows)


def _capitals(m: Mentions) -> np.ndarray:
    shape = m.tokens.form.lookup(lambda word: word[:1].isupper() + (len(word) > 1 and word.isupper()))
    return np.where((m.tokens.near(m.head, -1) == NONE) & (shape[m.head] == 1), 3, shape[m.head])


def _in_sentence(m: Mentions) -> np.ndarray:
    return m.index - np.searchsorted(m.start, m.tokens.sentence_bounds[m.sentence])


def _first_in_chain(m: Mentions) -> Labels:
    return m.kind[apply_rules(m).cluster]


def _commands(p: Pairs) -> np.ndarray:
    """Whether the anaphor lies under the antecedent's governor."""
    m = p.mentions
    first, last = m.tokens.subtrees
    head = m.head[p.j]
    return (first[m.governor][p.i] <= head) & (head < last[m.governor][p.i])


def _syntax(p: Pairs) -> np.ndarray:
    siblings = p.same(p.mentions.governor) & (p.sentence_distance == 0)
    return 6 - first_true(p.nested, p.apposition, p.predication, p.coarguments, siblings, _commands(p))


def _match(p: Pairs) -> np.ndarray:
    m = p.mentions
    stems = p.same(m.tokens.stem[m.head])
    return 5 - first_true(p.same_text, p.same(m.bare_text), p.same(m.core_text), p.same_head, stems)


def _new_words(p: Pairs, mention: np.ndarray, other: np.ndarray, *tags: str) -> np.ndarray:
    """Counted only between noun phrases, which are a third of the pairs; 0 for the others."""
    nouns = np.flatnonzero(p.both(~p.mentions.pronoun))
    counts = np.zeros(len(p.i), np.intp)
    counts[nouns] = np.minimum(p.new_modifiers(mention[nouns], other[nouns], *tags), 3) + 1
    return counts


def _counts(phrase: str) -> tuple[str, ...]:
    return ("", *(phrase.format(count) for count in ("none", "one", "two", "three or more")))


def _contrast(p: Pairs) -> np.ndarray:
    """Whether each has a word such as "first" or "other" that the other lacks."""
    m = p.mentions
    marks = m.tokens.word.among(m.tokens.language.contrasts) | m.tokens.pos.is_("NUM")
    found = m.tokens.first_from(marks)[m.start]
    word = np.where((found != NONE) & (found < m.head), m.tokens.word.ids[found], 0)
    first, second = word[p.i], word[p.j]
    return np.where((first == second), 4 * (first != 0), (first != 0) + 2 * (second != 0))


def _voices(p: Pairs) -> np.ndarray:
    m = p.mentions
    addressee = m.discourse.addressee[m.head]
    return first_true(p.same(m.speaker_id), addressee[p.j] == m.speaker_id[p.i])


MENTION_FEATURES = (
    of_mention("kind", "{who} is a {}", lambda m: m.kind),
    of_mention("type", "{who} is a {}", lambda m: m.fine_type),
    of_mention("determiner", "{who}'s determiner is {}", lambda m: m.determiner),
    of_mention("tag", "{who}'s head is tagged {}", lambda m: m.tokens.tag[m.head]),
    of_mention(
        "relation", "{who}'s grammatical role is {}", lambda m: m.relation.where(~m.possessive, "possessor")
    ),
    of_mention("governor_tag", "{who}'s governor is tagged {}", lambda m: m.tokens.tag[m.governor]),
    of_mention("governor_role", "{who}'s governor has the role {}", lambda m: m.tokens.relation[m.governor]),
    of_mention("clause", "{who}'s governor also has {}", _clause),
    of_mention("modifiers", "{who}'s modifiers are {}", _modifiers),
    of_mention("first_tag", "{who} begins with the tag {}", lambda m: m.tokens.tag[m.start]),
    of_mention("previous_tag", "the tag before {who} is {}", lambda m: m.tokens.tag[neighbour(-1)(m)]),
    of_mention("next_tag", "the tag after {who} is {}", lambda m: m.tokens.tag[neighbour(1)(m)]),
    *map(_attribute, ("gender", "number", "animacy")),
    of_mention("entity", "{who}'s entity type is {}", lambda m: m.entity_type),
    of_mention("class", "{who}'s WordNet class is {}", lambda m: m.tokens.lexicon.category[m.head]),
    of_mention("counts", "{who}'s head is usually {}", lambda m: m.tokens.lexicon.counted[m.head]),
    of_mention(
        "length", "{who}'s length in tokens is {}", lambda m: m.length, bounds=(2, 3, 4, 6, 9, 14, 24)
    ),
    of_mention("around", "the number of mentions around {who} is {}", lambda m: m.embedding, bounds=up_to(3)),
    of_mention("largest", "{who} is [not ]the largest phrase with its head", lambda m: m.largest),
    of_mention("coordinated", "{who} is [not ]a coordination", lambda m: m.coordinated),
    of_mention("predicate", "{who} is [not ]a predicate", lambda m: m.tokens.has_child("cop")[m.head]),
    of_mention("reflexive", "{who} is [not ]reflexive", lambda m: m.reflexive),
    of_mention("empty", "{who} is [not ]where an empty pronoun stands", lambda m: m.pleonastic),
    of_mention("quoted", "{who} is [not ]in a quotation", lambda m: m.discourse.quoted[m.head]),
    of_mention(
        "capitals",
        ("{who} is in lower case", "{who} is capitalised", "{who} is in capitals", "{who} opens a sentence"),
        _capitals,
    ),
    of_mention(
        "position",
        "the number of mentions before {who} in its sentence is {}",
        _in_sentence,
        bounds=(1, 2, 3, 6),
    ),
    of_mention(
        "sentence",
        "the number of sentences before {who} is {}",
        lambda m: m.sentence - m.tokens.sentence[m.tokens.firsts][m.origin],
        bounds=(1, 2, 4),
    ),
    of_mention(
        "sentence_length",
        "the length of {who}'s sentence is {}",
        lambda m: np.diff(m.tokens.sentence_bounds)[m.sentence],
        bounds=(4, 8, 16, 32),
    ),
    of_mention(
        "head_before",
        "the number of earlier mentions with {who}'s head is {}",
        lambda m: earlier_and_later(m.by_origin(m.key_word.ids))[0],
        bounds=(1, 2, 3, 5, 10),
    ),
    of_mention(
        "head_after",
        "the number of later mentions with {who}'s head is {}",
        lambda m: earlier_and_later(m.by_origin(m.key_word.ids))[1],
        bounds=(1, 2, 3, 5, 10),
    ),
    of_mention(
        "sieve",
        "the rule that links {who} is {}",
        lambda m: Labels.named([*(sieve.name for sieve in SIEVES), ""], apply_rules(m).sieve),
    ),
    of_mention(
        "chain_size",
        "the number of earlier mentions in {who}'s chain by the rules is {}",
        lambda m: earlier_and_later(apply_rules(m).cluster)[0],
        bounds=(1, 2, 3, 5, 10, 20),
    ),
    of_mention("chain_start", "{who}'s chain by the rules begins with a {}", _first_in_chain),
    of_word("head", "{who}'s head word is {}", lambda m: m.head),
    of_word("first", "{who} begins with {}", lambda m: m.start),
    of_word("last", "{who} ends with {}", lambda m: m.end - 1),
    of_word("previous", "the word before {who} is {}", neighbour(-1)),
    of_word("next", "the word after {who} is {}", neighbour(1)),
    of_word("governor", "{who}'s governor is {}", lambda m: m.governor),
)

PAIR_FEATURES = (
    of_pair(
        "rules",
        "the rules [do not ]put the two in one chain",
        lambda p: p.same(apply_rules(p.mentions).cluster),
    ),
    of_pair(
        "rule_link",
        ("no rule links the two", "a rule links the two"),
        lambda p: apply_rules(p.mentions).antecedent[p.j] == p.i,
    ),
    of_pair(
        "match",
        (
            "the two have different heads",
            "the heads have one stem",
            "the head words match",
            "the two match up to their heads",
            "the two match but for their determiners",
            "the two have the same words",
        ),
        _match,
    ),
    of_pair("same_root", "the heads [do not ]begin alike", lambda p: p.same(p.mentions.root)),
    of_pair("alias", "one is [not ]an alias of the other", lambda p: ternary(p.names, p.alias)),
    of_pair(
        "head_in_earlier", "the anaphor's head is [not ]in the antecedent", lambda p: p.head_within(p.j, p.i)
    ),
    of_pair(
        "head_in_later", "the antecedent's head is [not ]in the anaphor", lambda p: p.head_within(p.i, p.j)
    ),
    of_pair(
        "new_words",
        _counts("the anaphor adds {} of its content words"),
        lambda p: _new_words(p, p.j, p.i, "NOUN", "PROPN", "ADJ", "NUM", "VERB"),
    ),
    of_pair(
        "lost_words",
        _counts("the anaphor leaves out {} of the content words"),
        lambda p: _new_words(p, p.i, p.j, "NOUN", "PROPN", "ADJ", "NUM", "VERB"),
    ),
    of_pair(
        "new_names",
        _counts("the anaphor adds {} of its names, numbers and pronouns"),
        lambda p: _new_words(p, p.j, p.i, "PROPN", "NUM", "PRON"),
    ),
    of_pair(
        "contrast",
        (
            "",
            "only the antecedent has a number or a word such as 'first'",
            "only the anaphor has a number or a word such as 'first'",
            "a number or a word such as 'first' sets the two apart",
            "both have the same number or word such as 'first'",
        ),
        _contrast,
    ),
    *map(_agreement, _ATTRIBUTES),
    *map(_cluster_agreement, ("gender", "number", "animacy")),
    of_pair(
        "chain_head",
        "the antecedent's chain does [not ]have the anaphor's head",
        lambda p: cluster_shares(p, p.mentions.key_word.ids),
    ),
    of_pair(
        "same_entity",
        "the two are [not ]of one entity type",
        lambda p: ternary(p.both(p.mentions.entity_type.ids != 0), p.same(p.mentions.entity_type)),
    ),
    of_pair(
        "same_class",
        "the heads are [not ]of one WordNet class",
        lambda p: ternary(
            p.both(p.mentions.tokens.lexicon.category.ids[p.mentions.head] != 0),
            p.same(p.mentions.tokens.lexicon.category[p.mentions.head]),
        ),
    ),
    of_pair(
        "voices",
        ("one voice speaks both", "the anaphor's speaker is replying", "other voices speak them"),
        _voices,
    ),
    of_pair(
        "participant",
        "the two [do not ]stand for one speaker",
        lambda p: ternary(p.both(p.mentions.participant != NONE), p.same_participant),
    ),
    of_pair(
        "sentences",
        "the distance in sentences is {}",
        lambda p: p.sentence_distance,
        bounds=(1, 2, 3, 4, 6, 10, 20),
    ),
    of_pair(
        "mentions",
        "the number of mentions between them is {}",
        lambda p: p.j - p.i - 1,
        bounds=(*_DOUBLING, 64),
    ),
    of_pair(
        "nearer_agreeing",
        "the number of nearer candidates that agree is {}",
        lambda p: rank_among(p, p.agreeing & (p.i != ROOT)),
        bounds=(1, 2, 3, 5, 8),
    ),
    of_pair(
        "nearer_subjects",
        "the number of nearer subjects that agree is {}",
        lambda p: rank_among(p, p.agreeing & (p.i != ROOT) & p.mentions.relation.is_("nsubj")[p.i]),
        bounds=up_to(3),
    ),
    of_pair(
        "nearer_heads",
        "the number of nearer candidates with the anaphor's head is {}",
        lambda p: rank_among(p, p.same_head & (p.i != ROOT)),
        bounds=(1, 2, 3, 5),
    ),
    of_pair(
        "syntax",
        (
            "",
            "the anaphor is in the antecedent's clause",
            "the two have one governor",
            "the two are subject and object of one verb",
            "the anaphor is the antecedent's predicate",
            "the two are in apposition",
            "the anaphor is inside the antecedent",
        ),
        _syntax,
    ),
    of_pair(
        "same_role", "the two [do not ]have the same grammatical role", lambda p: p.same(p.mentions.relation)
    ),
    of_pair(
        "same_governor",
        "their governors are [not ]the same word",
        lambda p: p.same(p.mentions.tokens.stem[p.mentions.governor]),
    ),
)

UNIVERSAL_FEATURES = (*MENTION_FEATURES, *PAIR_FEATURES)
