"""A short notation for resolved documents.

`[1 Anna] lost/VBD [2 [1 her/PRP$] keys/NNS].` Brackets are mentions with their chain, and `[1@0.3 she]` has
a confidence. A word may carry `/TAG`, `>governor:relation` and `{features}`; `~` joins two words.
"""

import re

from coreftree.document import Chain, Document
from coreftree.entities.entities import Entities
from coreftree.entities.naming import choose_main
from coreftree.rewriting.rewrite import Rewriter

_ITEM = re.compile(
    r"\[(?P<chain>\d+)(?:@(?P<confidence>[\d.]+))? |(?P<close>\])|(?P<space>\s+)|~"
    r"|(?P<word>['’]?\w+|[^\s\w])(?:/(?P<tag>[A-Z$]+))?(?:>(?P<governor>\w+):(?P<relation>[a-z:]+))?"
    r"(?:\{(?P<feats>[^}]*)\})?"
)
_TAGS = {
    word: tag
    for tag, words in {
        "PRP": "he him she her it they them i me you herself themselves hers theirs",
        "PRP$": "his its their my",
        "DT": "a an the no every this that",
        "IN": "of in to with for before at",
        "CC": "and or",
        "WP": "who which",
        "VBZ": "is has",
        "VBP": "are have",
        "VBD": "was were left saw met came lost found ran won said",
        "POS": "'s ’s",
    }.items()
    for word in words.split()
}


def _guess_tag(word):
    if not word[-1].isalnum():
        return "."
    return _TAGS.get(word.lower()) or ("VBD" if word.endswith("ed") else "NNP" if word[0].isupper() else "NN")


def annotated(notation, language="en"):
    text, tokens, starts, opened, spans = "", [], [], [], {}
    for item in _ITEM.finditer(notation):
        if item["chain"]:
            opened.append((item["chain"], len(tokens), item["confidence"] and float(item["confidence"])))
        elif item["close"]:
            chain, start, confidence = opened.pop()
            spans.setdefault(chain, []).append((start, len(tokens), confidence))
        elif item["word"]:
            tokens.append(item)
            starts.append(len(text))
        text += item["word"] or item["space"] or ""
    words = tuple(token["word"] for token in tokens)
    tags = tuple(token["tag"] or _guess_tag(token["word"]) for token in tokens)

    def nearest(word, token):
        return min((i for i in range(len(words)) if words[i] == word), key=lambda i: abs(i - token))

    parsed = any(token["governor"] for token in tokens)
    heads = tuple(nearest(t["governor"], i) if t["governor"] else -1 for i, t in enumerate(tokens))
    document = Document(
        "example",
        text,
        words,
        tuple(starts),
        tuple(start + len(word) for start, word in zip(starts, words, strict=True)),
        (0, *(i + 1 for i, word in enumerate(words[:-1]) if word in ".?!。")),
        heads=heads if parsed else None,
        deprels=tuple(token["relation"] or "" for token in tokens) if parsed else None,
        feats=tuple(token["feats"] or "" for token in tokens),
        **{"tags" if language in ("en", "zh") else "upos": tags},
    )
    chains = []
    for members in spans.values():
        mentions = sorted(
            (document.mention(s, e, confidence=c) for s, e, c in members), key=lambda m: m.order
        )
        chains.append(Chain(tuple(mentions), choose_main(document, mentions, language=language)))
    return document.with_chains(sorted(chains, key=lambda chain: chain.mentions[0].order))


def rewrite(document, *, links=(), language="en", chunks=None, **options):
    """The document's own chains stand for a model's."""
    return Rewriter(Entities(document, links, language), **options).text(chunks)
