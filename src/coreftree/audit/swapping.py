"""The same documents about other people and places: each name replaced by one that training never saw.

A name gets one substitute that neither corpus holds, with its gender and, where possible, its initial.
Titles, short acronyms and common nouns stay. Given trees stay too, and predicted ones are predicted anew.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np

from coreftree.audit.corpus import Annotated
from coreftree.document import Chain, Document
from coreftree.mentions.lexicon import UNLISTED, LexiconEntry, load_lexicon


def swap_names(
    corpus: Sequence[Annotated], train: Sequence[Annotated], seed: int
) -> tuple[list[Document], int]:
    """The documents with their own layers only, and how many tokens changed."""
    proper: Counter[str] = Counter()
    total: Counter[str] = Counter()
    for annotated in (*train, *corpus):
        total.update(annotated.tokens.words)
        proper.update(annotated.tokens.word[annotated.tokens.pos.is_("PROPN")].strings())
    lexicon = load_lexicon(corpus[0].language.lexicon)
    # "New" and "Senate" are parts of names, and mean something that a resolver may fairly use.
    names = {
        word
        for word, times in proper.items()
        if 2 * times > total[word] and not _is_common_noun(lexicon.get(word, UNLISTED))
    }
    chosen = [_name_tokens(annotated, names) for annotated in corpus]
    words = sorted({word for tokens in chosen for word in tokens.values()})
    substitutes = _substitutes(words, set(total), lexicon, np.random.default_rng(seed))
    documents = [
        _rewritten(annotated, {token: substitutes[word] for token, word in tokens.items()})
        for annotated, tokens in zip(corpus, chosen, strict=True)
    ]
    return documents, sum(map(len, chosen))


def _is_common_noun(entry: LexiconEntry) -> bool:
    """WordNet lists "john" and "mark" too, but they are given names first."""
    return bool(entry.category) and entry.given not in ("masculine", "feminine")


def _name_tokens(annotated: Annotated, names: set[str]) -> dict[int, str]:
    """The tokens to replace, with their normalised words."""
    tokens, language = annotated.tokens, annotated.language
    # "The university" needs the University of Oslo to stay one, and "Mrs" tells a gender.
    forms = annotated.document.words
    common = {word for word, form in zip(tokens.words, forms, strict=False) if form.islower()}
    found = names.intersection(tokens.word[tokens.pos.is_("PROPN")].strings())
    found -= {*common, *language.titles, *language.company_suffixes}
    # An acronym must go on fitting its name, whose initials stay.
    found -= {
        word for word, form in zip(tokens.words, forms, strict=False) if form.isupper() and len(form) < 5
    }
    return {token: word for token, word in enumerate(tokens.words) if word in found and word.isalpha()}


def _substitutes(
    words: Sequence[str], taken: set[str], lexicon: Mapping[str, LexiconEntry], random: np.random.Generator
) -> dict[str, str]:
    """A new word for each, with its initial, and of which the lexicon says the same: gender is kept."""
    pools: dict[tuple[LexiconEntry, str], list[str]] = {}
    for word, entry in lexicon.items():
        if word.isalpha() and len(word) > 3 and not entry.category and word not in taken:
            pools.setdefault((entry, word[0]), []).append(word)
            pools.setdefault((entry, ""), []).append(word)

    def candidates(word: str) -> Iterator[str]:
        for initial in (word[0], ""):
            pool = pools.get((lexicon.get(word, UNLISTED)._replace(category=""), initial), [])
            while pool:
                yield pool.pop(random.integers(len(pool)))
        # Crossing two names makes one in any script.
        for attempt in count():
            other = words[int(random.integers(len(words)))]
            coined = word[: (len(word) + 1) // 2] + other[len(other) // 2 :] + other[-1] * (attempt // 20)
            if coined not in lexicon:
                yield coined

    substitutes = {}
    for word in words:
        substitutes[word] = next(candidate for candidate in candidates(word) if candidate not in taken)
        taken.add(substitutes[word])
    return substitutes


def _cased(word: str, model: str) -> str:
    return word.upper() if model.isupper() else word if model.islower() else word.capitalize()


def _rewritten(annotated: Annotated, substitutes: Mapping[int, str]) -> Document:
    document = annotated.document
    words, starts, ends = list(document.words), np.array(document.starts), np.array(document.ends)
    pieces, edits, growth, copied = [], [], [0], 0
    for token, substitute in substitutes.items():
        old, start, end = words[token], document.starts[token], document.ends[token]
        words[token] = _cased(substitute, old)
        # A word of a contraction need not stand in the text as it is.
        if start >= copied and document.text.startswith(old, start, end):
            pieces += [document.text[copied:start], words[token]]
            copied = start + len(old)
            edits.append(copied)
            growth.append(growth[-1] + len(words[token]) - len(old))
    starts, ends = (side + np.array(growth)[np.searchsorted(edits, side, "right")] for side in (starts, ends))

    spoken = {annotated.tokens.words[token]: substitute for token, substitute in substitutes.items()}

    def in_speaker(match: re.Match[str]) -> str:
        substitute = spoken.get(annotated.language.normalise(match[0]))
        return _cased(substitute, match[0]) if substitute else match[0]

    speakers = {name: re.sub(r"[^\W_]+", in_speaker, name) for name in set(document.speakers or ())}
    swapped = replace(
        document,
        text="".join([*pieces, document.text[copied:]]),
        words=tuple(words),
        starts=tuple(starts.tolist()),
        ends=tuple(ends.tolist()),
        lemmas=document.lemmas
        and tuple(
            words[t] if t in substitutes and lemma else lemma for t, lemma in enumerate(document.lemmas)
        ),
        speakers=document.speakers and tuple(speakers[name] for name in document.speakers),
        source=None,
    )
    chains = [
        Chain(
            tuple(swapped.mention(m.token_start, m.token_end, parts=m.parts, head=m.head) for m in chain),
            chain.main_index,
            chain.id,
        )
        for chain in document.chains
    ]
    # What the front end added was read off the old names, and must be predicted anew.
    predicted: dict[str, Any] = dict.fromkeys(document.layers - annotated.given.layers)
    return replace(swapped, chains=tuple(chains), **predicted)
