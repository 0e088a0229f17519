"""`audit overlap`: how many test mentions were seen in training (Moosavi & Strube 2017, Table 2)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from coreftree.audit.corpus import PRONOMINAL, Annotated, Facts, Files, Range, name_of, read_annotated
from coreftree.audit.report import Chart, Column, Part, share, table_of
from coreftree.languages import get_language


@dataclass
class Seen:
    """What a model could have memorised from the chains of some documents."""

    texts: set[str] = field(default_factory=set)
    """Of the coreferent mentions that are not pronouns."""
    heads: set[str] = field(default_factory=set)
    head_pairs: set[tuple[str, str]] = field(default_factory=set)
    """The heads of any two mentions of one chain, the earlier first."""

    @classmethod
    def of(cls, corpus: Iterable[Annotated]) -> Seen:
        seen = cls()
        for document in corpus:
            facts = _coreferent(document)
            nouns = [mention for mention in facts.values() if mention.type != PRONOMINAL]
            seen.texts.update(mention.text for mention in nouns)
            seen.heads.update(mention.head for mention in nouns)
            for entity in document.entities:
                earlier: set[str] = set()
                for span in entity:
                    seen.head_pairs.update((head, facts[span].head) for head in earlier)
                    earlier.add(facts[span].head)
        return seen


def _coreferent(document: Annotated) -> Mapping[Range, Facts]:
    return document.describe(span for entity in document.entities for span in entity)


def overlap(test: Files, *, train: Files, dev: Files | None = None, language: str = "en") -> Part:
    """The table "overlap" has a row for each genre and a last one for "all"."""
    files = {"test data": test, "training data": train} | ({"development data": dev} if dev else {})
    tested, *others = read_annotated(files, get_language(language))
    trained, *developed = map(Seen.of, others)
    known = {"train": trained.texts}
    if developed:
        known["train_dev"] = trained.texts | developed[0].texts

    genres: dict[str, list[Facts]] = {}
    for document in tested:
        nouns = [mention for mention in _coreferent(document).values() if mention.type != PRONOMINAL]
        genres.setdefault(document.document.genre or "(none)", []).extend(nouns)
    groups = sorted(genres.items()) if len(genres) > 1 else []
    groups.append(("all", [mention for mentions in genres.values() for mention in mentions]))

    columns = [Column("genre", "Genre", "text"), Column("mentions", "Mentions", "count")]
    for key in known:
        label = key.replace("_", " + ")
        columns += [Column(f"seen_{key}", "Seen", "count"), Column(key, f"In {label}", "share")]
    columns.append(Column("head_train", "Head in train", "share"))
    rows = []
    for genre, mentions in groups:
        row: list[object] = [genre, len(mentions)]
        for texts in known.values():
            seen = sum(mention.text in texts for mention in mentions)
            row += [seen, share(seen, len(mentions))]
        rows.append([*row, share(sum(mention.head in trained.heads for mention in mentions), len(mentions))])
    table = table_of(
        "overlap",
        "Coreferent test mentions, pronouns aside, that are also coreferent in training",
        "A mention is seen if one with the same words is, whatever its case or possessive mark.",
        columns,
        rows,
        Chart("bars", ["genre"], list(known), "Mentions seen, %"),
    )
    settings = {"train": name_of(train), "dev": name_of(dev) if dev else "", "language": language}
    return Part("overlap", name_of(test), settings, [table])
