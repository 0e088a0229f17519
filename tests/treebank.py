"""Parsed documents from bracketed trees, and a small corpus of made-up stories to train on.

`Ben: (S (NP#1@PERSON:ARG0 Anna/NNP) (VP lost/VBD:V%2 (NP#2 her/PRP$#1 keys/NNS)))` is one sentence that Ben
speaks. A phrase or word may carry `#chain`, `@NAME_TYPE`, `:ROLE` (`:V` is the predicate) and `%sense`.
"""

import random
import re
from collections import defaultdict
from dataclasses import replace

from coreftree.document import Chain, Document
from coreftree.document.document import Frame, Span
from coreftree.languages import get_language
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.heads import with_dependencies
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens

ENGLISH = get_language("en")
_NODE = re.compile(r"\((?P<label>[A-Z-]+)|(?P<word>[^\s()]+)/(?P<tag>[A-Z$]+|[^\s()]+)|\)")
_MARK = re.compile(r"([#@:%])(\w+)")


def _nodes(tree, first):
    """The words of a sentence with their tags, its phrases in preorder, and the marks on either."""
    leaves, phrases, marks, opened = [], [], [], []
    for node in _NODE.finditer(tree):
        here = first + len(leaves)
        own = _MARK.findall(re.match(r"[^\s()]*", tree[node.end() :])[0])
        if node["label"]:
            opened.append((len(phrases), own))
            phrases.append(Span(here, here, node["label"]))
        elif node["word"]:
            leaves.append((node["word"], node["tag"]))
            marks += [(sign, Span(here, here + 1, value)) for sign, value in own]
        else:
            place, own = opened.pop()
            phrases[place] = phrases[place]._replace(end=here)
            marks += [(sign, phrases[place]._replace(label=value)) for sign, value in own]
    assert not opened, tree
    return leaves, phrases, marks


def penn(*trees, id="story"):
    sentences, tags, speakers, constituents, frames, marked = [], [], [], [], [], defaultdict(list)
    for line in trees:
        speaker, _, tree = line.partition("(")
        leaves, phrases, marks = _nodes(f"(TOP ({tree})", len(tags))
        sentences.append([word for word, _ in leaves])
        tags += [tag for _, tag in leaves]
        speakers += [speaker.strip(": ")] * len(leaves)
        constituents += phrases
        for sign, span in marks:
            marked[sign].append(span)
        if roles := sorted(span for sign, span in marks if sign == ":"):
            frames.append(Frame(next(role.start for role in roles if role.label == "V"), tuple(roles)))
    senses = {span.start: span.label for span in marked["%"]}
    document = Document.from_sentences(
        sentences,
        id=id,
        tags=tuple(tags),
        constituents=tuple(constituents),
        names=tuple(sorted(marked["@"])),
        speakers=tuple(speakers) if any(speakers) else None,
        senses=tuple(senses.get(token, "") for token in range(len(tags))) if senses else None,
        frames=tuple(frames) or None,
    )
    chains = defaultdict(list)
    for start, end, label in sorted(marked["#"], key=lambda span: (span.start, -span.end)):
        chains[label].append(document.mention(start, end))
    return document.with_chains(Chain(tuple(mentions)) for mentions in chains.values())


def as_dependencies(document):
    """The document as a CoNLL-U file would have it."""
    return replace(
        with_dependencies(document, ENGLISH), constituents=None, names=None, senses=None, frames=None
    )


def mentions_of(*trees):
    tokens = Tokens(penn(*trees), ENGLISH)
    return Mentions(tokens, from_constituents(tokens))


def texts(mentions):
    words = mentions.tokens.document.words
    return [" ".join(words[start:end]) for start, end in zip(mentions.start, mentions.end, strict=True)]


def links(mentions, pairs):
    """(antecedent, anaphor) by their words."""
    words = texts(mentions)
    return [(words[i], words[j]) for i, j in zip(*pairs, strict=True)]


def clause(subject, verb="left", other=""):
    return f"(S (NP {subject}) (VP {verb}/VBD {other and f'(NP {other})'}) ./.)"


def spans(document):
    return {frozenset((m.token_start, m.token_end) for m in chain) for chain in document.chains}


_CAST = (
    (("Anna", "Maria", "Julia", "Emma"), ("she", "her", "her")),
    (("John", "Peter", "David", "Paul"), ("he", "him", "his")),
)
_SURNAMES = ("Berg", "Costa", "Novak", "Reyes", "Sato", "Weber")
_THINGS = ("boat", "lamp", "letter", "piano", "ladder", "map", "clock", "basket")
_VERBS = ("found", "painted", "sold", "moved", "praised", "watched")


def story(rng, id):
    """A woman, a man and a thing, named once and then mostly by pronouns, among things that never recur."""
    people = [(rng.choice(names), rng.choice(_SURNAMES), pronouns) for names, pronouns in _CAST]
    thing, *props = rng.sample(_THINGS, 5)
    seen = set()

    def mention(entity, role):
        new, luck = entity not in seen, rng.random()
        seen.add(entity)
        if entity == 2:
            words = (
                f"an/DT old/JJ {thing}/NN%1" if new else "it/PRP" if luck < 0.5 else f"the/DT {thing}/NN%1"
            )
            return f"(NP#2:{role} {words})"
        given, surname, pronouns = people[entity]
        if new or luck < 0.25:
            return f"(NP#{entity}@PERSON:{role} {f'{given}/NNP' * new} {surname}/NNP)"
        return f"(NP#{entity}:{role} {pronouns[role == 'ARG1']}/PRP)"

    trees = []
    for number in range(10):
        actor = number % 2 if number < 2 else rng.randrange(2)
        subject, luck = mention(actor, "ARG0"), rng.random()
        if luck < 0.4:
            other = mention(2, "ARG1")
        elif luck < 0.6:
            other = mention(1 - actor, "ARG1")
        elif luck < 0.8:
            other = f"(NP:ARG1 {people[actor][2][2]}/PRP$#{actor} {rng.choice(props)}/NN)"
        else:
            other = f"(NP:ARG1 (NP a/DT {rng.choice(props)}/NN) (PP from/IN (NP@GPE Oslo/NNP)))"
        trees.append(f"Ida: (S {subject} (VP {rng.choice(_VERBS)}/VBD:V {other}) ./.)")
    trees.append("Max: (S (NP#3:ARG0 I/PRP) (VP hurt/VBD:V (NP#3:ARG1 myself/PRP)) ./.)")
    document = penn(*trees, id=id)
    return document.with_chains(chain for chain in document.chains if len(chain) > 1)


def stories(count, seed):
    rng = random.Random(seed)
    return [story(rng, f"nw/story/{seed}_{number}") for number in range(count)]
