"""Head finding: a dependency tree with UD relations, read off a document's constituents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import compress, count

from coreftree.document import Document, Span
from coreftree.languages import Language
from coreftree.languages.tag_set import CHUNK, SENTENCE, TagSet
from coreftree.languages.treebank import Treebank, category


def with_dependencies(document: Document, language: Language) -> Document:
    """The document with universal tags and a dependency tree, derived where it has only a treebank's own."""
    treebank, tags = language.treebank, document.tags
    if tags is None:
        return document
    if document.upos is None:
        if treebank.reduce:
            reduced = {tag: treebank.reduce(tag) for tag in set(tags)}
            feats = tuple(reduced[tag][1] for tag in tags)
            tags = tuple(reduced[tag][0] for tag in tags)
            document = replace(document, tags=tags, feats=document.feats or feats)
        upos = {tag: treebank.upos.get(tag, "X") for tag in set(tags)}
        document = replace(document, upos=tuple(map(upos.__getitem__, tags)))
    phrases: Sequence[Span] | None = document.constituents
    if phrases is None and language.tag_set and language.learned_tags:
        phrases = _chunks(document, language.tag_set)
    if document.heads is not None or phrases is None:
        return document

    assert document.upos is not None
    labels = list(tags)
    for token in compress(count(), map("VERB".__eq__, document.upos)):
        if language.normalise(document.words[token]) in treebank.copulas:
            labels[token] = "COP"
    heads = [-1] * len(tags)
    deprels = ["root"] * len(tags)
    # Backwards through preorder, a phrase comes after all its children. By then `labels`, `tops` and
    # `ends` describe the largest finished phrase that starts at each token.
    tops = list(range(len(tags)))
    ends = list(range(1, len(tags) + 1))
    for start, end, label in reversed(phrases):
        if ends[start] < end:
            children, kinds, child = [], [], start
            while child < end:
                children.append(child)
                kinds.append(labels[child])
                child = ends[child]
            position, relations = _analyse(treebank, label, tuple(kinds))
            head = tops[children[position]]
            for index, relation in enumerate(relations):
                if relation:
                    top = tops[children[index]]
                    heads[top], deprels[top] = head, relation
            tops[start], ends[start] = head, end
        labels[start] = label
    return replace(document, heads=tuple(heads), deprels=tuple(deprels))


def _chunks(document: Document, tag_set: TagSet) -> list[Span]:
    """For want of trees: each sentence, and in it each run of nouns with the modifiers on either side."""
    tags, phrases = document.tags or (), []
    nouns = {tag for tag, upos in tag_set.upos.items() if upos in ("NOUN", "PROPN")}
    before, after = set(tag_set.before) - nouns, set(tag_set.after) - nouns
    for first, last in document.sentences:
        phrases.append(Span(first, last, SENTENCE))
        done = first
        for token in range(first, last):
            if token >= done and tags[token] in nouns:
                start, end = token, token + 1
                while start > done and tags[start - 1] in before:
                    start -= 1
                for following in (nouns, after):
                    while end < last and tags[end] in following:
                        end += 1
                phrases.append(Span(start, done := end, CHUNK))
    return phrases


@lru_cache(maxsize=50_000)
def _analyse(treebank: Treebank, parent: str, children: tuple[str, ...]) -> tuple[int, tuple[str, ...]]:
    """The head child's position, and each child's relation to it."""
    parent, children = category(parent), tuple(map(category, children))
    conjuncts = _conjuncts(treebank, parent, children)
    head = _head_position(treebank, parent, children[: conjuncts[0]] if conjuncts else children)
    later = set(conjuncts)
    relations = [
        "conj" if position in later and _is_word(treebank, child) and child not in treebank.conjunctions
        else _relation(treebank, parent, child, position - head)
        for position, child in enumerate(children)
    ]  # fmt: skip
    relations[head] = ""
    return head, tuple(relations)


def _is_word(treebank: Treebank, label: str) -> bool:
    return treebank.upos.get(label) != "PUNCT"


def _conjuncts(treebank: Treebank, parent: str, children: tuple[str, ...]) -> list[int]:
    """The positions of a coordination's later conjuncts, after that of its first conjunction."""
    conjunction = next((k for k, child in enumerate(children) if k and child in treebank.conjunctions), None)
    if conjunction is None:
        return []
    phrases = [k for k, child in enumerate(children) if child == parent]
    if len(phrases) > 1:
        return sorted([conjunction, *phrases[1:]])
    # In a flat phrase, "cats and dogs" is a coordination but "research and development costs" is not.
    if conjunction == len(children) - 2 and children[conjunction - 1] == children[-1]:
        return [conjunction, conjunction + 1]
    return []


def _head_position(treebank: Treebank, parent: str, children: tuple[str, ...]) -> int:
    forward = range(len(children))
    for direction, labels in treebank.head_rules.get(parent, ()):
        for position in forward if direction == "left" else reversed(forward):
            if children[position] in labels:
                return position
    order = forward if treebank.default_head == "left" else forward[::-1]
    return next((position for position in order if _is_word(treebank, children[position])), order[0])


def _relation(treebank: Treebank, parent: str, child: str, offset: int) -> str:
    sides = ("either", "before" if offset < 0 else "after", "right after" if offset == 1 else "")
    if not _is_word(treebank, child):
        return "punct"
    for rule in treebank.relations:
        if child in rule.children and (not rule.parents or parent in rule.parents) and rule.side in sides:
            return rule.relation
    return "dep"
