"""A language's pronouns, from the tags and chains of training data (Fernandes et al. 2014, section 7.4)."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from coreftree.document import Chain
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
