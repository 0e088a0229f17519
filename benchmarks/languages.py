"""The figures of docs/languages.md for parsed input.

    python benchmarks/languages.py DATA [skeletons] [narc] [qurana] [held-out] [--test]

DATA holds skeletons/, corefud/, quran/ and ontogum/. Without --test, dev sets stand in for test sets.
"""

from __future__ import annotations

import argparse
import sys
import tempfile
import time
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

import coreftree
from coreftree import Chain, Document, Resolver
from coreftree.arcs.joins import nearest, same_key, where
from coreftree.arcs.pairs import Pairs
from coreftree.corpora import prepare
from coreftree.languages import get_language
from coreftree.learning.decoding import clusters
from coreftree.mentions.constituents import from_constituents
from coreftree.mentions.dependencies import from_dependencies
from coreftree.mentions.morphology import RELATIVE
from coreftree.mentions.table import Mentions
from coreftree.mentions.tokens import Tokens

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import build_multilingual_fast

TEST_SETS = {
    "en": "ontogum/{}",
    "no": "corefud/no_narc-{}",
    "es": "corefud/es_ancora-dev",
    "ko": "corefud/ko_ecmt-dev",
}

Links = list[tuple[int, int]]
"""The head tokens of antecedent and anaphor."""


def candidates(document: Document, language: str) -> Mentions:
    tokens = Tokens(document.with_chains(()), get_language(language))
    return Mentions(tokens, from_dependencies(tokens))


def baseline_parents(mentions: Mentions, eligible: np.ndarray | bool = True) -> np.ndarray:
    """A pronoun takes the nearest mention that agrees, and any other mention the nearest with its head."""
    usable = mentions.largest & ~mentions.pleonastic & (mentions.pronoun_type != RELATIVE) & eligible
    usable &= mentions.proper | ~mentions.relation.is_("compound")
    nouns = usable & ~mentions.pronoun
    near = nearest(usable, usable & mentions.pronoun, 200)
    parents = np.full(mentions.count, -1)
    for pairs in (
        where(near, Pairs(mentions, *near).agreeing),
        same_key(mentions.key_word.ids, nouns, nouns, 3),
    ):
        i, j = where(pairs, ~Pairs(mentions, *pairs).nested)
        parents[j[::-1]] = i[::-1]
    return parents


def baseline(document: Document, language: str) -> Document:
    mentions = candidates(document, language)
    spans = list(zip(mentions.start.tolist(), mentions.end.tolist(), strict=True))
    chains = clusters(baseline_parents(mentions))
    return document.with_chains(Chain(tuple(document.mention(*spans[m]) for m in chain)) for chain in chains)


def by_heads(keys: Sequence[Document], responses: Sequence[Document]) -> float:
    return coreftree.score(keys, responses, match="head", heads="tree", singletons="drop").conll


def resolved(resolver: Resolver, keys: Sequence[Document]) -> list[Document]:
    return [result.document for result in resolver.pipe(keys)]


def skeletons(data: Path, split: str) -> None:
    for code, name in (("zh", "chinese"), ("ar", "arabic")):
        documents = coreftree.read(data / "skeletons" / f"{name}-test.auto_skel.gz")
        count = sum(len(from_constituents(Tokens(d, get_language(code))).start) for d in documents)
        print(f"{name} test skeleton: {len(documents)} documents, {count:,} candidates")


def narc(data: Path, split: str) -> None:
    train, dev, keys = (
        coreftree.read(data / f"corefud/no_narc-{s}.conllu.gz") for s in ("train", "dev", split)
    )
    started = time.process_time()
    resolver = coreftree.train(train, dev=dev, language="no")
    print(f"NARC: trained in {time.process_time() - started:.0f} CPU seconds")
    print(f"NARC {split}, trained on NARC: {by_heads(keys, resolved(resolver, keys)):.2f}")
    print(f"NARC {split}, xx-fast: {by_heads(keys, resolved(coreftree.load('xx-fast'), keys)):.2f}")


def held_out(data: Path, split: str) -> None:
    corpora = build_multilingual_fast.load(data)
    leads = []
    for code, name in TEST_SETS.items():
        keys = coreftree.read(data / f"{name.format(split)}.conllu.gz")
        resolver = build_multilingual_fast.train(
            {other: part for other, part in corpora.items() if other != code}
        )
        ours, theirs = (
            by_heads(keys, resolved(resolver, keys)),
            by_heads(keys, [baseline(d, "xx") for d in keys]),
        )
        leads.append(ours - theirs)
        print(f"without {code}, on {name.format(split)}: {ours:.2f}, baseline {theirs:.2f}", flush=True)
    print(f"mean lead over the baseline: {np.mean(leads):.2f}")


def entities_by_head(key: Document) -> dict[int, int]:
    return {mention.head: entity for entity, chain in enumerate(key.chains) for mention in chain}


def is_verb_ending(key: Document, token: int) -> bool:
    """QurAna takes the ending of a verb for its subject, and OntoNotes' guidelines do not."""
    attached = key.ends[token - 1] == key.starts[token] and key.upos[token - 1] in ("VERB", "AUX")
    return attached and key.deprels[token].startswith("nsubj")


def pronoun_accuracy(keys: Sequence[Document], link: Callable[[Document], Links]) -> str:
    """Of the pronouns whose entity came up before, the share whose antecedent is a mention of that entity."""
    outcomes = []
    for key in keys:
        entities = entities_by_head(key)
        antecedents = {anaphor: antecedent for antecedent, anaphor in link(key)}
        outcomes += [
            (entities.get(antecedents.get(mention.head)) == entity, not is_verb_ending(key, mention.head))
            for entity, chain in enumerate(key.chains)
            for mention in chain.mentions[1:]
            if key.tags[mention.head] == "PRON"
        ]
    right, proper = np.array(outcomes).T
    without = f"without verb endings {right[proper].mean():.1%} of {proper.sum():,}"
    return f"{right.mean():.1%} of {len(right):,}; {without}"


def nearest_agreeing(key: Document, *, only_marked: bool = False) -> Links:
    mentions = candidates(key, "ar")
    marked = np.isin(mentions.head, list(entities_by_head(key))) if only_marked else True
    heads = mentions.head.tolist()
    return [(heads[i], heads[j]) for j, i in enumerate(baseline_parents(mentions, marked)) if i >= 0]


def links_of(resolver: Resolver, **options: bool) -> Callable[[Document], Links]:
    return lambda key: [(link.antecedent.head, link.anaphor.head) for link in resolver(key, **options).links]


def qurana(data: Path, split: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        prepare("qurana", folder, source=data / "quran")
        train, dev, keys = (
            coreftree.read(Path(folder) / f"{name}.conllu") for name in ("train", "dev", split)
        )
    trained = coreftree.train(train, dev=dev, language="ar")
    systems = {
        "nearest agreeing mention": nearest_agreeing,
        "xx-fast": links_of(coreftree.load("xx-fast", language="ar")),
        "trained on QurAna": links_of(trained),
        "nearest agreeing mention, given the marked mentions": lambda k: nearest_agreeing(
            k, only_marked=True
        ),
        "trained on QurAna, given the marked mentions": links_of(trained, gold_mentions=True),
    }
    for name, link in systems.items():
        print(f"QurAna {split}, {name}: {pronoun_accuracy(keys, link)}")


PARTS = {"skeletons": skeletons, "narc": narc, "qurana": qurana, "held-out": held_out}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS])
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore", coreftree.CoreftreeWarning)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, "test" if arguments.test else "dev")
