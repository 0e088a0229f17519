"""The figures of docs/languages.md for the models that need no parser.

    python benchmarks/multilingual.py DATA [--model xx] [--test] [PART ...]

DATA holds labelled/, corefud/, gerdracor/, quran/, ontogum/ and prose/. Without --test, dev sets stand in.
"""

from __future__ import annotations

import argparse
import gzip
import json
import re
import resource
import sys
import tempfile
import time
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import coreftree
from coreftree import Document, Mention, Result
from coreftree.corpora import prepare
from coreftree.languages.arabic import normalise
from coreftree.scoring.metrics import score_clusters

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "scripts"))
import model_labelled

GROUPS = {
    "Chinese": ["zh"],
    "Arabic": ["ar"],
    "German, Spanish, French and Russian": ["de", "es", "fr", "ru"],
}
_THIRD_PERSON = re.compile("[他她它牠][们們]?|其")
_AROUND_NAME = re.compile("^[这這]|[的之]$")


def plain(key: Document) -> Document:
    """Its text and speakers, with no trace of its mentions."""
    if not key.speakers:
        return Document.from_text(key.text, id=key.id)
    return key.with_chains(())


def ranges(document: Document) -> list[list[tuple[int, int]]]:
    return [[(m.start, m.end) for m in chain] for chain in document.chains if len(chain) > 1]


def gives(key: Document, chain: Sequence[Mention], name: str) -> bool:
    """Whether a mention of the chain has these words, other than as a mention of something else within it."""
    others = [mention for other in key.chains for mention in other if mention not in chain]
    name = normalise(name).replace(" ", "")
    for mention in chain:
        inside = [other for other in others if mention.start <= other.start and other.end <= mention.end]
        own = normalise(mention.text).replace(" ", "")
        if name in own and not any(name in normalise(other.text).replace(" ", "") for other in inside):
            return True
    return False


def verdicts(key: Document, result: Result) -> Iterator[tuple[Mention | None, bool]]:
    """For each edit, the gold mention that it replaces, and whether its words are those of that chain."""
    for edit in result.rewrite().edits:
        found = [
            (mention, chain)
            for chain in key.chains
            for mention in chain
            if edit.start <= mention.start and mention.end <= edit.end
        ]
        # An edit may respell the word to which the pronoun was attached.
        respells = edit.replacement[:1] in " ةىء" or edit.original[:1] in "'’"
        name = edit.replacement.partition(" ")[2] if respells else edit.replacement
        name = _AROUND_NAME.sub("", name) or name
        yield (found[0][0], gives(key, found[0][1].mentions, name)) if found else (None, False)


def named_pronouns(key: Document, result: Result) -> set[Mention]:
    """Third-person pronouns whose gold chain has an earlier mention that ends in a name, by our tags."""
    ends = {result.document.ends[span.end - 1] for span in result.document.names or ()}
    return {
        mention
        for chain in key.chains
        for mention in chain
        if _THIRD_PERSON.fullmatch(mention.text)
        and any(o.end in ends and o.start < mention.start for o in chain)
    }


def report(title: str, keys: Sequence[Document], model: str) -> None:
    pairs = list(zip(keys, coreftree.load(model).pipe(map(plain, keys)), strict=True))
    scores = score_clusters((ranges(key), ranges(result.document)) for key, result in pairs)
    edits = [list(verdicts(*pair)) for pair in pairs]
    right = [verdict for some in edits for _, verdict in some]
    print(f"{title}: CoNLL {scores.conll:.1f}; {sum(right) / len(right):.1%} of {len(right)} edits right")
    done = [
        one in dict(some) for pair, some in zip(pairs, edits, strict=True) for one in named_pronouns(*pair)
    ]
    if done:
        print(f"  rewritten: {sum(done) / len(done):.1%} of {len(done)} pronouns with a named antecedent")


def dev(data: Path, model: str, split: str) -> None:
    for group, codes in GROUPS.items():
        keys = [key for code in codes for key in coreftree.read(data / "labelled" / f"{code}-dev.jsonl.gz")]
        report(f"{group}, model-labelled dev", keys, model)


def held_out(data: Path, model: str, split: str) -> None:
    for code in ("zh", "ar"):
        report(f"{code}, model-labelled and held out", model_labelled.held_out(data, code), model)


def from_words(keys: Sequence[Document], model: str, language: str) -> list[Result]:
    return list(coreftree.load(model, language=language).pipe(keys, layers="predicted"))


def with_chains_of(keys: Sequence[Document], results: Sequence[Result]) -> list[Document]:
    return [replace(key, chains=result.chains) for key, result in zip(keys, results, strict=True)]


def narc(data: Path, model: str, split: str) -> None:
    keys = coreftree.read(data / "corefud" / f"no_narc-{split}.conllu.gz")
    responses = with_chains_of(keys, from_words(keys, model, "no"))
    exact = coreftree.score(keys, responses, match="exact", singletons="drop").conll
    heads = coreftree.score(keys, responses, match="head", heads="tree", singletons="drop").conll
    print(f"NARC {split}: CoNLL {exact:.1f} on exact spans, {heads:.1f} on heads")


def gerdracor(data: Path, model: str, split: str) -> None:
    keys = coreftree.read(data / "gerdracor" / "dev.conll.gz")
    responses = with_chains_of(keys, from_words(keys, model, "de"))
    print(
        f"GerDraCor dev: CoNLL {coreftree.score(keys, responses, singletons='drop').conll:.1f} on exact spans"
    )


def qurana(data: Path, model: str, split: str) -> None:
    from languages import pronoun_accuracy

    with tempfile.TemporaryDirectory() as folder:
        prepare("qurana", folder, source=data / "quran")
        keys = coreftree.read(Path(folder) / f"{split}.conllu")

    def links(key: Document) -> list[tuple[int, int]]:
        [result] = from_words([key], model, "ar")
        heads = (
            (key.dependency_head(mention.tokens) for mention in (link.antecedent, link.anaphor))
            for link in result.links
        )
        return list(map(tuple, heads))

    print(f"QurAna {split}, pronouns: {pronoun_accuracy(keys, links)}")


def speed(data: Path, model: str, split: str) -> None:
    texts = [document.text for document in coreftree.read(data / "ontogum" / "dev.conllu.gz")[::4]]
    words, rates = sum(len(text.split()) for text in texts), []
    for name in (model, model.replace("xx", "en")):
        resolver = coreftree.load(name)
        resolver(texts[0][:2000])
        started = time.process_time()
        list(resolver.pipe(texts))
        rates.append(words / (time.process_time() - started))
    print(f"English words per CPU second: {rates[0]:,.0f}, which is {rates[0] / rates[1]:.2f} of {name}'s")


def long(data: Path, model: str, split: str) -> None:
    with gzip.open(data / "prose" / "zh.jsonl.gz") as lines:
        text = "\n\n".join(record["text"] for record in map(json.loads, lines) if "speakers" not in record)
    for size in (50_000, 500_000):
        started = time.process_time()
        coreftree.load(model)((text * (1 + size // len(text)))[:size]).rewrite()
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
        print(f"{size:,} Chinese characters: {time.process_time() - started:.0f} CPU seconds, {peak:,.0f} MB")


# `speed` comes last, since the English model that it loads would count in the peak of `long`.
PARTS = {part.__name__: part for part in (dev, held_out, narc, gerdracor, qurana, long, speed)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("data", type=Path)
    parser.add_argument("parts", nargs="*", choices=[[], *PARTS])
    parser.add_argument("--model", default="xx")
    parser.add_argument("--test", action="store_true")
    arguments = parser.parse_intermixed_args()
    warnings.simplefilter("ignore", coreftree.CoreftreeWarning)
    for part in arguments.parts or PARTS:
        PARTS[part](arguments.data, arguments.model, "test" if arguments.test else "dev")
