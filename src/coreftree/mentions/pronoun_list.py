"""A language's pronouns, from the tags and chains of training data (Fernandes et al. 2014, section 7.4)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import pairwise

from coreftree.document import Chain, Document
from coreftree.languages.language import Features, format_features, parse_features
from coreftree.mentions.tokens import Tokens

_ATTRIBUTES = ("Gender", "Number", "Person", "Animacy")
# An attribute is listed when enough chains show it, and nearly all of them agree.
_LEAST_CHAINS = 5
_LEAST_SHARE = 0.9


def learn_pronouns(documents: Iterable[tuple[Tokens, Sequence[Chain]]]) -> dict[str, str]:
    """Each word that is tagged as a pronoun and corefers, with the morphology of what it corefers with."""
    votes: dict[str, dict[str, Counter[str]]] = {}
    for tokens, chains in documents:
        document, language = tokens.document, tokens.language
        if document.feats is None or document.upos is None:
            continue
        for chain in (chain for chain in chains if len(chain) > 1):
            heads = [document.dependency_head(mention.tokens) for mention in chain]
            members = {
                language.normalise(document.words[head]): (document.upos[head], document.feats[head])
                for head in heads
                if head not in document.empty_nodes
            }
            for word, (pos, _) in members.items():
                if pos == "PRON" and word not in language.pronouns:
                    counts = votes.setdefault(word, defaultdict(Counter))
                    others = (_shown(*member) for other, member in members.items() if other != word)
                    for name, value in {item for features in others for item in features.items()}:
                        counts[name][value] += 1
    return {word: format_features(_settled(votes[word])) for word in sorted(votes)}


def learn_paradigms(
    documents: Iterable[Document], tags: Collection[str], normalise: Callable[[str], str]
) -> dict[str, str]:
    """Without morphology: each word with one of these tags that often corefers, and its paradigm's commonest
    form. Forms of one paradigm, such as "I" and "my", nearly always corefer between two commas."""
    seen, linked = Counter[str](), Counter[str]()
    meetings: dict[tuple[str, str], list[bool]] = defaultdict(list)
    for document in documents:
        entities = {
            mention.token_start: number
            for number, chain in enumerate(document.chains)
            for mention in chain
            if len(chain) > 1 and len(mention.tokens) == 1
        }
        own_tags = document.tags or ()
        marks = (token for token, word in enumerate(document.words) if not word[:1].isalnum())
        for start, end in pairwise(sorted({*document.sentence_starts, *marks, len(own_tags)})):
            words = {t: normalise(document.words[t]) for t in range(start, end) if own_tags[t] in tags}
            seen.update(words.values())
            found = [(word, entities[token]) for token, word in words.items() if token in entities]
            linked.update(word for word, _ in found)
            for place, (word, entity) in enumerate(found):
                for other, its_entity in found[max(place - 3, 0) : place]:
                    meetings[word, other].append(entity == its_entity)

    def goes_with(word: str, other: str) -> bool:
        agreed = meetings[word, other] + meetings[other, word]
        return len(agreed) >= _LEAST_CHAINS and sum(agreed) >= 0.7 * len(agreed)

    paradigms: dict[str, str] = {}
    firsts: list[str] = []
    for word, count in linked.most_common():
        if count >= 0.25 * seen[word]:
            # A word that goes with several paradigms, like a reflexive without gender, belongs to none.
            matches = [first for first in firsts if goes_with(word, first)]
            paradigms[word] = matches[0] if len(matches) == 1 else word
            firsts += [] if matches else [word]
    return dict(sorted(paradigms.items()))


def _shown(pos: str, feats: str) -> Features:
    features = ({"Person": "3"} if pos in ("NOUN", "PROPN") else {}) | parse_features(feats)
    return {name: features[name] for name in _ATTRIBUTES if name in features}


def _settled(votes: dict[str, Counter[str]]) -> Features:
    features = {"PronType": "Prs"}
    for name, counts in votes.items():
        value, count = counts.most_common(1)[0]
        if count >= _LEAST_CHAINS and count >= _LEAST_SHARE * counts.total():
            features[name] = value
    return features
