"""From treebank sentences to batches of numbers, with the roughened and renamed variants of each."""

from __future__ import annotations

import random
from collections import Counter
from pathlib import Path

import numpy as np

from coreftree.parsing.features import features, normalise, vector_row
from coreftree.training.front_end.treebanks import Sentence, TreebankToken

VECTORS, VECTOR_WIDTH = 68_000, 112
BATCH_TOKENS, WINDOW, WINDOWS = 640, 48, 16
IGNORE = -100


def shrink_vectors(folder: Path) -> tuple[list[str], np.ndarray]:
    """The commonest words of a spaCy vocabulary, with their vectors cut down to bytes. Row 0 is no word."""
    from spacy.vocab import Vocab

    vocab = Vocab().from_disk(folder)
    rows: dict[str, int] = {}
    # The keys come commonest first, and all casings of a word share one vector.
    for key, row in vocab.vectors.key2row.items():
        word = vocab.strings[key].lower()
        useful = word.isalpha() or (len(rows) < 20_000 and word.strip())
        if len(rows) < VECTORS and useful and word == normalise(word):
            rows.setdefault(word, row)
    table = vocab.vectors.data[list(rows.values())]
    table /= np.linalg.norm(table, axis=1, keepdims=True) + 1e-9
    table -= table.mean(0)
    variances, axes = np.linalg.eigh(table.T @ table)
    table = table @ (axes[:, -VECTOR_WIDTH:] / variances[-VECTOR_WIDTH:] ** 0.25)
    table = np.clip(np.rint(table / table.std() * 24), -127, 127)
    return ["", *rows], np.vstack([np.zeros(VECTOR_WIDTH), table]).astype(np.int8)


class FrontEndVocabulary:
    """Numbers the features and labels, and turns sentences into arrays."""

    def __init__(self, sentences: list[Sentence], words: list[str]) -> None:
        tokens = [token for sentence in sentences for token in sentence]
        self.counts: Counter[str] = Counter()
        for word, count in Counter(token.word for token in tokens).items():
            self.counts.update(dict.fromkeys(features(word), count))

        def number(counts: Counter[str], least: int) -> dict[str, int]:
            return {key: i for i, key in enumerate(sorted(key for key, n in counts.items() if n >= least))}

        self.words = {word: row for row, word in enumerate(words)}
        self.features = number(self.counts + Counter({"": 4}), 4)
        self.tags = number(Counter(token.tag for token in tokens), 4)
        self.deprels = number(Counter(token.deprel for token in tokens), 1)
        self.entities = number(Counter(token.entity for token in tokens if token.entity is not None), 1)
        self._inputs: dict[str, list[int]] = {}

    def inputs(self, word: str) -> list[int]:
        if word not in self._inputs:
            keys = features(word)
            rows = [self.features.get(key, 0) for key in keys]
            self._inputs[word] = [self.counts[keys[0]], vector_row(word, self.words), *rows]
        return self._inputs[word]

    def encode(self, sentence: Sentence) -> np.ndarray:
        """A row a token: tag, head, relation, entity type, starts a sentence, frequency, vector, features."""
        return np.array(
            [
                [
                    self.tags.get(tag, IGNORE),
                    head,
                    self.deprels.get(deprel, IGNORE),
                    IGNORE if entity is None else self.entities.get(entity, IGNORE),
                    i == 0,
                    *self.inputs(word),
                ]
                for i, (word, tag, head, deprel, entity) in enumerate(sentence)
            ],
            dtype=np.int32,
        )


TAG, HEAD, DEPREL, ENTITY, FIRST, FREQUENCY, VECTOR, WORD = range(8)


def without(sentence: Sentence, dropped: set[int]) -> Sentence:
    kept = [i for i in range(len(sentence)) if i not in dropped]
    place = {old: new for new, old in enumerate(kept)}
    if not kept or any(sentence[i].head in dropped for i in kept):
        return sentence
    return [sentence[i]._replace(head=place[sentence[i].head]) for i in kept]


def roughen(sentence: Sentence) -> list[Sentence]:
    """The sentence as written, in lower case, without its full stop, unpunctuated, and both."""
    marks = {i for i, token in enumerate(sentence) if token.word in {".", ",", "?", "!", ";", ":", '"'}}
    lower = [token._replace(word=token.word.lower()) for token in sentence]
    unstopped = without(sentence, marks & {len(sentence) - 1})
    return [sentence, lower, unstopped, without(sentence, marks), without(lower, marks)]


def given_names(sentences: list[Sentence], words: list[str], vectors: np.ndarray) -> list[str]:
    """The treebank's personal names, words with like vectors, and made-up names that have none."""
    rows = {word: row for row, word in enumerate(words)}
    proper = [token for sentence in sentences for token in sentence if token.entity and "PROPN" in token.tag]
    known = {token.word for token in proper if is_personal_name(token)}
    others = {token.word for token in proper if token.entity != "person"}
    unit = vectors / (np.linalg.norm(vectors.astype(float), axis=1, keepdims=True) + 1e-9)
    people, things = (unit[sorted(rows.get(w.lower(), 0) for w in some)].mean(0) for some in (known, others))
    near = [words[row] for row in np.argsort(unit @ (0.8 * things - people))[:4000] if words[row].isalpha()]
    made_up = [a[:3] + b[-4:] for a, b in zip(near[:1500], near[1500:], strict=False)]
    return [name.capitalize() for name in near + made_up] + sorted(known)


def is_personal_name(token: TreebankToken) -> bool:
    return token.entity == "person" and token.tag.startswith("NNP PROPN")


def rename(sentence: Sentence, names: list[str]) -> Sentence:
    """Other names for the people. GUM has few sentences in which a bare given name does something."""

    def replaceable(i: int, token: TreebankToken) -> bool:
        past = sentence[token.head].tag.startswith("VBD") and token.deprel == "nsubj" and token.head == i + 1
        pronoun = token.word.lower() in {"he", "she", "him", "me"} or (token.word == "I" and past)
        bare = all(other.head != i or other.deprel not in {"det", "amod", "compound"} for other in sentence)
        return bare and token.entity == "person" and (pronoun or is_personal_name(token))

    places = [i for i, token in enumerate(sentence) if replaceable(i, token)]
    renamed = list(sentence)
    # Mostly the first alone, so that later pronouns stay to show that it is a person.
    for i in places[:1] + [i for i in places[1:] if random.random() < 0.2]:
        renamed[i] = sentence[i]._replace(word=random.choice(names), tag="NNP PROPN Number=Sing")
    return renamed


ROUGHNESS = (0.87, 0.05, 0.02, 0.02, 0.04)
RENAMINGS = 5
Variants = list[np.ndarray]


def pad(sentences: list[np.ndarray]) -> np.ndarray:
    batch = np.zeros((len(sentences), max(map(len, sentences)), sentences[0].shape[1]), np.int64)
    batch[..., :FREQUENCY] = IGNORE
    for row, sentence in zip(batch, sentences, strict=True):
        row[: len(sentence)] = sentence
    return batch


def by_length(sentences: list[np.ndarray]) -> list[np.ndarray]:
    groups: list[list[np.ndarray]] = [[]]
    for sentence in sorted(sentences, key=len):
        if (len(groups[-1]) + 1) * len(sentence) > BATCH_TOKENS:
            groups.append([])
        groups[-1].append(sentence)
    return [pad(group) for group in groups]


def windows(gum: list[Variants], ewt: list[Variants]) -> np.ndarray:
    """Stretches of running text, for the sentence splitter."""
    rows = []
    for _ in range(WINDOWS):
        corpus = gum if gum and random.random() < 0.65 else ewt
        variant = random.choices((0, 1, 3, 4), (0.8, 0.1, 0.03, 0.07))[0]
        first = random.randrange(len(corpus) - WINDOW)
        text = np.concatenate([variants[variant] for variants in corpus[first : first + WINDOW]])
        skip = random.choice((0, random.randrange(20)))
        rows.append(text[skip : skip + WINDOW])
    return pad(rows)
