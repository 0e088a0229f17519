"""`coreftree.score`."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from coreftree.errors import CoreftreeError, warn
from coreftree.formats import format_of
from coreftree.scoring.clusters import Rules, matched_clusters
from coreftree.scoring.heads import has_head_rules, has_placeholder_heads
from coreftree.scoring.matching import MATCHES
from coreftree.scoring.metrics import (
    METRICS,
    DocumentCounts,
    Scores,
    confidence_intervals,
    count_document,
    paired_test,
)
from coreftree.scoring.metrics.scores import sign
from coreftree.scoring.metrics.significance import RESAMPLES, TRUSTED_DOCUMENTS
from coreftree.scoring.pairing import pair_documents
from coreftree.scoring.sources import Side, Source

Sources = Source | Mapping[str, Source]


def score(
    key: Sources,
    response: Sources,
    *,
    match: Literal["exact", "partial", "head"] | None = None,
    heads: Literal["given", "tree", "official"] = "given",
    singletons: Literal["keep", "drop"] | None = None,
    twinless: Literal["2014", "2012"] = "2014",
    language: str = "en",
    versus: Sources | None = None,
    intervals: bool = False,
    seed: int = 0,
    format: str | None = None,
) -> Scores:
    """Score a response against a key with every metric.

    key, response: a file, a folder, a `Document` or a resolver's result, or a list of them, in any formats.
        Dicts of these, with one entry for each language or corpus, give the unweighted mean of their scores.
    match, singletons: by default "head" and "drop" for a CoNLL-U key, else "exact" and "keep".
    heads: "given" uses declared heads, and the trees where there are none. "tree" ignores declared heads.
        "official" takes the first word where none is declared, as the CorefUD scorer does.
    twinless: "2012" is a reconstruction of how the CoNLL-2012 shared task scored B³ and CEAF.
    language: whose head rules apply to constituent trees. A dict's entry named by a language code uses that.
    versus: a second response, to test the first against.
    intervals: whether to add bootstrap confidence intervals.
    seed: of the resampling behind `versus` and `intervals`.
    format: of every file, if its content does not tell.
    """
    _check("match", match, (None, *MATCHES))
    _check("heads", heads, ("given", "tree", "official"))
    _check("singletons", singletons, (None, "keep", "drop"))
    _check("twinless", str(twinless), ("2014", "2012"))
    if not isinstance(seed, int) or seed < 0:
        raise CoreftreeError(f"the seed is {seed!r}", "Give a whole number, 0 or more.")
    keys = _corpora(key, None)
    systems = [_corpora(system, keys) for system in ([response] if versus is None else [response, versus])]
    counts: list[list[DocumentCounts]] = [[] for _ in systems]
    used = []
    origins: dict[str, set[str]] = {"key": set(), "response": set()}
    for corpus, source in keys.items():
        # Only head rules need more than the fast readers give, and they never apply by default.
        layers = match in ("head", "partial")
        gold = Side.read(source, "key", layers=layers, format=format)
        rules = _rules(gold, match, heads, singletons, _language(corpus, language))
        used.append(rules)
        _inspect_key(gold, rules)
        for system, found in zip(systems, counts, strict=True):
            side = Side.read(system[corpus], "response", layers=layers, format=format)
            found += _count(gold, side, rules, corpus, str(twinless) == "2012")
            for read in (gold, side) if system is systems[0] else (side,):
                origins[read.role].update(read.heads)
                _warn_of_undeclared_heads(read, rules)
                read.report()
    resampled = intervals or versus is not None
    signature = _signature(used, origins, str(twinless), len(counts[0]), seed if resampled else None)
    scores, *others = (Scores(tuple(found), tuple(METRICS), signature) for found in counts)
    if resampled and len(scores.documents) < TRUSTED_DOCUMENTS:
        warn(
            f"intervals and tests resample whole documents, and {len(scores.documents)} are too few to trust"
        )
    if intervals:
        scores = replace(scores, intervals=confidence_intervals(scores, seed=seed))
    if others:
        scores = replace(scores, versus=others[0], differences=paired_test(scores, others[0], seed=seed))
    return scores


def _check(option: str, value: object, choices: Sequence[str | None]) -> None:
    if value not in choices:
        raise CoreftreeError(
            f"{option} cannot be {value!r}", f"Choose from {', '.join(filter(None, choices))}."
        )


def _corpora(sources: Sources, names: Collection[str] | None) -> Mapping[str, Source]:
    corpora = sources if isinstance(sources, Mapping) else {"": sources}
    if not corpora or (names is not None and set(corpora) != set(names)):
        raise CoreftreeError(
            f"the key's corpora are {_listed(names or ())}, and the response's {_listed(corpora)}",
            "To average, give a key and a response for each corpus, under the same names.",
        )
    return corpora


def _listed(names: Iterable[str]) -> str:
    return ", ".join(str(name) or "unnamed" for name in names) or "none"


def _language(corpus: str, default: str) -> str:
    """Two letters that name a corpus are its language."""
    return corpus if len(corpus) == 2 and corpus.isalpha() and corpus.islower() else default


def _rules(key: Side, match: str | None, heads: str, singletons: str | None, language: str) -> Rules:
    corefud = format_of(key.documents[0]) == "conllu"
    if not (match and singletons) and any((format_of(d) == "conllu") != corefud for d in key.documents):
        raise CoreftreeError(
            "the key mixes CoNLL-U with another format, and their official scorers have different defaults",
            "Give files of one format, or choose --match and --singletons.",
            key.path,
        )
    default_match, default_singletons = ("head", "drop") if corefud else ("exact", "keep")
    return Rules(match or default_match, heads, singletons or default_singletons, language, corefud)


def _inspect_key(key: Side, rules: Rules) -> None:
    if not any(document.chains for document in key.documents):
        raise CoreftreeError(
            f"the key has no chains, read as {format_of(key.documents[0]) or 'given'}",
            "Give the annotated file first, and the system's output second.",
            key.path,
        )
    for document in key.documents:
        if not document.chains:
            key.note("documents without chains in the key make every response mention wrong", document.name)
    if rules.match != "exact" and rules.heads == "given" and has_placeholder_heads(key.documents):
        warn("every declared head is its mention's first word; --heads tree finds real ones", path=key.path)


def _warn_of_undeclared_heads(side: Side, rules: Rules) -> None:
    official = rules.corefud and format_of(side.documents[0]) == "conllu"
    if official and rules.heads == "given" and side.heads["tree"]:
        warn(
            f"{side.heads['tree']:,} mentions of the {side.role} declare no head, so the tree's was taken. "
            "The official CorefUD scorer takes the first word: --heads official gives its figures",
            path=side.path,
        )


def _count(key: Side, response: Side, rules: Rules, corpus: str, twinless_2012: bool) -> list[DocumentCounts]:
    counted = []
    names: Counter[str] = Counter()
    for gold, system in zip(key.documents, pair_documents(key, response), strict=True):
        clusters = matched_clusters(gold, system, (key, response), rules)
        if system is not None and gold.chains and not system.chains:
            response.note("documents without chains in the response score 0", system.name)
        name = f"{corpus}: {gold.name}" if corpus else gold.name
        names[name] += 1
        counts = count_document(*clusters, METRICS, corefud=rules.corefud, twinless_2012=twinless_2012)
        genre = gold.genre or (system.genre if system else "")
        counted.append(
            DocumentCounts(counts, name if names[name] == 1 else f"{name} #{names[name]}", genre, corpus)
        )
    if not any(document.counts["mentions"][0] for document in counted):
        settings = f"{rules.match} matching, {'with' if rules.singletons == 'keep' else 'without'} singletons"
        response.note("the score is 0, since no mention matches one of the key's", settings)
    return counted


def _signature(
    used: Sequence[Rules], origins: Mapping[str, set[str]], twinless: str, documents: int, seed: int | None
) -> str:
    def values(setting: str) -> str:
        return "+".join(dict.fromkeys(getattr(rules, setting) for rules in used))

    settings: dict[str, object] = {"match": values("match")}
    if values("match") != "exact":
        sides = ["+".join(sorted(found)) for found in origins.values() if found]
        settings["heads"] = "/".join(dict.fromkeys(sides)) or values("heads")
        if any(not rules.corefud and has_head_rules(rules.language) for rules in used):
            settings["language"] = values("language")
    settings["singletons"] = values("singletons")
    settings["twinless"] = "2012-reconstructed" if twinless == "2012" else twinless
    settings["scorer"] = "+".join(dict.fromkeys("corefud" if rules.corefud else "conll" for rules in used))
    settings["documents"] = documents
    if len(used) > 1:
        settings["averaged"] = len(used)
    if seed is not None:
        settings |= {"resamples": RESAMPLES, "seed": seed}
    return sign(**settings)
