"""What a corpus holds, and what in it would spoil a model. `train` and `coreftree check` both ask."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from coreftree.document import Document
from coreftree.document.document import LAYERS
from coreftree.languages import Language
from coreftree.mentions.boundaries import LEAST_MENTIONS
from coreftree.parsing.spacy_docs import foreign_relations
from coreftree.systems.partial_labels import snippet_of
from coreftree.systems.system import Pipeline
from coreftree.training.corpus import has_links
from coreftree.training.offsets import OffsetCheck

SAMPLE_TOKENS = 30_000
"""Candidates are counted in this much text, which settles a share to within a point or two."""

_LITTLE_DATA = 50_000
# Below this many mentions, a share says nothing.
_ENOUGH_MENTIONS = 100


def _is_complete(document: Document) -> bool:
    """Whether all chains are meant to be marked, by the guidelines that the model is to follow."""
    return snippet_of(document) is None and not {"guidelines", "unmarked"} & document.meta.keys()


def _percent(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.0%}"


class Survey:
    """What shows in the documents as they were read, before any parse."""

    def __init__(self, documents: Iterable[Document], language: Language) -> None:
        self.documents = self.tokens = self.chains = self.mentions = self.singletons = 0
        self.layers = Counter[str]()
        self.offsets = OffsetCheck()
        self.texts: set[int] = set()
        self._language = language
        self._unmarked: list[str] = []
        self._unfinished: list[str] = []
        self._relations = Counter[str]()
        self._words = self._listed_words = 0
        for document in documents:
            self._add(document)

    def _add(self, document: Document) -> None:
        words, language = document.words or document.text.split(), self._language
        self.documents += 1
        self.tokens += len(words)
        self.layers.update(document.layers)
        self.texts.add(hash("".join(document.text.split())))
        self._relations.update(document.deprels or ())
        self.offsets.add(document)
        # The shared task's skeleton files have [WORD] in place of every word.
        opening = [language.normalise(word) for word in words[:300] if word != "[WORD]"]
        self._words += len(opening)
        self._listed_words += sum(w in language.pronouns or w in language.determiners for w in opening)
        if not _is_complete(document):
            return
        sizes = [len(chain) for chain in document.chains]
        self.chains += len(sizes)
        self.mentions += sum(sizes)
        self.singletons += sizes.count(1)
        if len(words) >= 200 and not has_links(document):
            self._unmarked.append(document.name)
        elif len(words) >= 500 and 2 * max(m.end for c in document.chains for m in c) < len(document.text):
            self._unfinished.append(document.name)

    def problems(self) -> list[str]:
        problems, language = self.offsets.problems(), self._language
        if language.determiners and self._words >= 200 and self._listed_words < 0.03 * self._words:
            problems.append(
                f"the text has hardly any {language.name} articles or pronouns, but is being read as "
                f"{language.name}. Give its language with --language."
            )
        for names, fault in (
            (self._unmarked, "have no chains"),
            (self._unfinished, "have no mention in their second half"),
        ):
            if len(names) >= 0.05 * self.documents:
                problems.append(
                    f"{len(names):,} of {self.documents:,} documents {fault}, such as {names[0]!r}, and so "
                    "teach that nothing there corefers. Finish marking them, or leave them out."
                )
        return problems

    def parse_problems(self) -> list[str]:
        """Those that matter only if the documents' own parses are used."""
        scale = max(1, self._relations.total() // 1000)
        thinned = [label for label, count in self._relations.most_common() for _ in range(count // scale)]
        if len(thinned) < 200 or not (foreign := foreign_relations(thinned)):
            return []
        return [
            f"the dependency relations, such as {foreign[0]!r}, are not UD's, so mentions will be poor. "
            "Parse anew with `--layers predicted`, and outside English and Chinese `--parser NAME`."
        ]

    def problems_as_dev(self, training: Survey) -> list[str]:
        problems = [f"in the dev data, {problem}" for problem in self.problems()]
        if shared := len(self.texts & training.texts):
            problems.append(
                f"{shared:,} of {self.documents:,} dev documents are also training documents, so the dev "
                "scores and the confidences will be too high. `coreftree split` keeps the two apart."
            )
        return problems


@dataclass
class Reach:
    """How many gold mentions the pipeline's candidates reach."""

    mentions: int = 0
    exact: int = 0
    by_head: int = 0
    pronouns: Counter[str] = field(default_factory=Counter)
    missed: Counter[str] = field(default_factory=Counter)
    """The heads' universal tags."""
    declares_heads: bool = False

    @classmethod
    def of(cls, pipeline: Pipeline, parsed: Iterable[Document]) -> Reach:
        reach = cls()
        for document in parsed:
            if not document.chains or not _is_complete(document):
                continue
            gold, found = pipeline.mentions(document, gold=True), pipeline.mentions(document)
            size = len(document.words) + 1
            exact = np.isin(gold.start * size + gold.end, found.start * size + found.end)
            reached = exact | np.isin(gold.head, found.head)
            reach.mentions += gold.count
            reach.exact += int(exact.sum())
            reach.by_head += int(reached.sum())
            reach.pronouns.update(gold.head_word[gold.pronoun].strings())
            reach.missed.update(gold.tokens.pos[gold.head[~reached]].strings())
            reach.declares_heads |= document.chains[0].mentions[0].head is not None
        return reach

    def problems(self, pipeline: Pipeline, marked: int) -> list[str]:
        """`marked` is the number of mentions in the whole corpus."""
        if self.mentions < _ENOUGH_MENTIONS:
            return []
        problems, settings = [], pipeline.settings
        learns = settings.learned_boundaries and settings.trees == "dependencies"
        learns &= marked >= LEAST_MENTIONS or pipeline.boundaries is not None
        if self.by_head < 0.75 * self.mentions:
            tags = ", ".join(tag or "nothing" for tag, _ in self.missed.most_common(2))
            problems.append(
                f"candidates reach only {_percent(self.by_head, self.mentions)} of the gold mentions, and no "
                f"model can link the rest, whose heads are mostly tagged {tags}. Check --language, and that "
                "the chains mark noun phrases and pronouns; `--layers predicted` ignores a poor parse."
            )
        elif self.exact < 0.6 * self.mentions and not learns and not self.declares_heads:
            problems.append(
                f"only {_percent(self.exact, self.mentions)} of the gold mentions have a candidate's extent, "
                'and the rest teach nothing. With `trees = "dependencies"`, `learned_boundaries = true` and '
                f"{LEAST_MENTIONS:,} mentions, a model learns your extents."
            )
        if self.pronouns.total() < 0.005 * self.mentions:
            problems.append(
                "hardly any gold mention was recognised as a pronoun, so the model will not learn to link "
                "them. If the corpus marks pronouns, check --language and the tags."
            )
        return problems

    def __str__(self) -> str:
        return (
            f"candidates reach {_percent(self.exact, self.mentions)} of the gold mentions exactly and "
            f"{_percent(self.by_head, self.mentions)} by their heads; "
            f"{_percent(self.pronouns.total(), self.mentions)} are pronouns"
        )


def notes(survey: Survey, pipeline: Pipeline, *, adapting: bool) -> list[str]:
    """What is worth knowing, though nothing is wrong."""
    found, language = [], pipeline.language
    if tag_set := language.tag_set:
        kinds = {"nouns": tag_set.tagged("NOUN"), "names": tag_set.tagged("PROPN")}
        kinds |= {"pronouns": tag_set.tagged("PRON"), "noun phrases": frozenset(tag_set.noun_phrases)}
        kinds["people"] = frozenset(label for label, read in tag_set.names.items() if read == "PERSON")
        listed = (f"{kind} {_some(sorted(labels))}" for kind, labels in kinds.items() if labels)
        found.append(f"labels learned from the chains: {'; '.join(listed)}")
    if unused := [
        layer
        for layer, count in survey.layers.items()
        if count < survey.documents and layer not in pipeline.layers
    ]:
        found.append(f"only some documents have {', '.join(sorted(unused))}, so the model reads that in none")
    if survey.tokens < _LITTLE_DATA and not adapting:
        bundled = "xx" if language.fills_gaps else language.code
        found.append(f"with under {_LITTLE_DATA:,} tokens, `--start-from {bundled}` may do better")
    return found


def _some(items: Sequence[str]) -> str:
    return " ".join(items[:8]) + (f" and {len(items) - 8} more" if len(items) > 8 else "")


@dataclass(frozen=True)
class CorpusReport:
    """What `coreftree check` prints."""

    survey: Survey
    reach: Reach | None
    """None for a model that learns to find its own candidates."""
    problems: list[str]
    notes: list[str]

    def to_dict(self) -> dict[str, Any]:
        survey, reach = self.survey, self.reach or Reach()
        sizes = ("documents", "tokens", "chains", "mentions", "singletons")
        return {
            **{name: getattr(survey, name) for name in sizes},
            "layers": {layer: survey.layers[layer] for layer in LAYERS if survey.layers[layer]},
            "offsets_cutting_words": survey.offsets.cutting,
            "sample": {
                "mentions": reach.mentions,
                "reached_exactly": reach.exact,
                "reached_by_head": reach.by_head,
                "pronouns": dict(reach.pronouns.most_common()),
            },
            "problems": self.problems,
            "notes": self.notes,
        }

    def __str__(self) -> str:
        survey, reach, layers = self.survey, self.reach, self.to_dict()["layers"]
        rows = {
            "Documents": f"{survey.documents:,}",
            "Tokens": f"{survey.tokens:,}",
            "Mentions": f"{survey.mentions:,}",
            "Chains": f"{survey.chains:,}",
            "Singletons": f"{survey.singletons:,} ({_percent(survey.singletons, survey.chains)} of chains)",
            "Layers": ", ".join(
                layer if count == survey.documents else f"{layer} (in {count:,})"
                for layer, count in layers.items()
            )
            or "none",
            "Offsets that cut words": f"{survey.offsets.cutting:,}",
        }
        if reach:
            pronouns = _some([word for word, _ in reach.pronouns.most_common()]) or "none"
            rows["Candidates reach"] = (
                f"{_percent(reach.exact, reach.mentions)} of gold mentions exactly, "
                f"{_percent(reach.by_head, reach.mentions)} by their heads (of {reach.mentions:,} looked at)"
            )
            rows["Pronouns"] = f"{_percent(reach.pronouns.total(), reach.mentions)} of them: {pronouns}"
        remarks = [*(f"note: {note}" for note in self.notes), *(f"problem: {one}" for one in self.problems)]
        remarks += [] if self.problems else ["No problem found."]
        return "\n".join([*(f"{name:<24}{value}" for name, value in rows.items()), "", *remarks])
