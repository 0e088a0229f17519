"""Train the English front end on GUM and EWT. Needs PyTorch; see docs/front-end.md.

    python scripts/build_front_end.py --data DIR --vectors DIR --work DIR

WORK/final is the model to bundle. WORK/fold-0 and WORK/fold-1 have each seen half of GUM's training
documents, and list the others in held-out.json. An interrupted run goes on from its last checkpoint.
"""

from __future__ import annotations

import argparse
import gzip
import json
import random
import re
import sys
import tarfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from safetensors.numpy import save
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, relu

from coreftree.files import atomic_write
from coreftree.parsing.features import features, normalise, vector_row

NON_COMMERCIAL = {"essay", "fiction", "letter", "podcast", "whow"}
VECTORS, VECTOR_WIDTH, LEARNED_WIDTH = 68_000, 112, 64
HIDDEN, LAYERS, SPLITTER_HIDDEN, ARC_WIDTH, LABEL_WIDTH, REACH = 160, 3, 64, 96, 128, 12
BATCH_TOKENS, WINDOW, WINDOWS, SPLITTER_EVERY = 640, 48, 16, 4
IGNORE = -100


class Token(NamedTuple):
    word: str
    tag: str
    """XPOS, UPOS and features, joined by spaces."""
    head: int
    """Within the sentence. The root is its own head."""
    deprel: str
    entity: str | None
    """None where the treebank marks no entities."""


Sentence = list[Token]
Treebank = dict[str, list[Sentence]]


def entity_types(miscs: list[str], heads: list[int]) -> list[str]:
    """Each mention's type on its head. Where mentions share a head, the smallest decides."""
    types = [""] * len(heads)
    opened: dict[str, list[tuple[int, str]]] = {}
    for end, misc in enumerate(miscs):
        brackets = next((field[7:] for field in misc.split("|") if field.startswith("Entity=")), "")
        for opens, body, closes in re.findall(r"(\(?)([^()]+)(\)?)", brackets):
            entity, *fields = body.split("-")
            if opens:
                opened.setdefault(entity, []).append((end, fields[0]))
            if closes and opened.get(entity):
                start, kind = opened[entity].pop()
                head = next(i for i in range(start, end + 1) if heads[i] == i or not start <= heads[i] <= end)
                types[head] = types[head] or kind
    return types


def read_conllu(text: str, *, entities: bool) -> Iterator[Sentence]:
    for block in text.strip().split("\n\n"):
        rows = [row for line in block.split("\n") if (row := line.split("\t"))[0].isdigit()]
        heads = [int(row[6]) - 1 if row[6] != "0" else i for i, row in enumerate(rows)]
        types = entity_types([row[9] for row in rows], heads) if entities else [None] * len(rows)
        sentence = []
        for row, head, kind in zip(rows, heads, types, strict=True):
            feats = "|".join(
                f for f in row[5].split("|") if not f.startswith(("Typo", "Style", "ExtPos", "_"))
            )
            sentence.append(Token(normalise(row[1]), f"{row[4]} {row[3]} {feats}", head, row[7], kind))
        yield sentence


def read_gum(archive: Path) -> dict[str, Treebank]:
    with tarfile.open(archive) as tar:
        texts = {
            Path(member.name).stem: tar.extractfile(member).read().decode()
            for member in tar
            if member.name.endswith("splits.md") or ("/dep/" in member.name and member.isfile())
        }
    sections = {part.split()[0]: part for part in texts["splits"].split("\n## ")[1:]}
    return {
        split: {
            name: list(read_conllu(texts[name], entities=True))
            for name in re.findall(r"GUM_\w+", sections[split])
            if name in texts
        }
        for split in ("train", "dev")
    }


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


class Vocabulary:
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
                    self.entities.get(entity, IGNORE),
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


def is_personal_name(token: Token) -> bool:
    return token.entity == "person" and token.tag.startswith("NNP PROPN")


def rename(sentence: Sentence, names: list[str]) -> Sentence:
    """Other names for the people. GUM has few sentences in which a bare given name does something."""

    def replaceable(i: int, token: Token) -> bool:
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


def sentence_batches(gum: list[Variants], ewt: list[Variants], stage: Stage) -> Iterator[np.ndarray]:
    weights = [*ROUGHNESS, *[stage.renamed / RENAMINGS] * RENAMINGS]
    while True:
        epoch = gum + random.sample(ewt, int(len(ewt) * stage.ewt_share))
        random.shuffle(epoch)
        batches = by_length([random.choices(variants, weights)[0] for variants in epoch])
        random.shuffle(batches)
        yield from batches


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


class Network(nn.Module):
    """The trainable twin of `coreftree.parsing.network`."""

    def __init__(self, vocabulary: Vocabulary, vectors: np.ndarray) -> None:
        super().__init__()
        self.vectors = torch.from_numpy(vectors).float() / 32
        # Starting at zero leaves a word that a fold never met just like an unknown one.
        self.learned = nn.EmbeddingBag(len(vocabulary.features), LEARNED_WIDTH, mode="sum", padding_idx=0)
        nn.init.zeros_(self.learned.weight)
        width, wide = VECTOR_WIDTH + LEARNED_WIDTH, 2 * HIDDEN
        # The treebanks' conventions differ a little. EWT is flagged, so that the unflagged model follows GUM.
        self.ewt_flag = nn.Parameter(torch.zeros(width))
        self.encoder = self._lstms([width] + [wide] * (LAYERS - 1), HIDDEN)
        self.splitter = self._lstms([width, 2 * SPLITTER_HIDDEN], SPLITTER_HIDDEN)
        self.first = nn.Linear(2 * SPLITTER_HIDDEN, 2)
        self.lexical = nn.Linear(wide + width, 160)
        self.tag = nn.Linear(160, len(vocabulary.tags))
        self.entity = nn.Linear(160, len(vocabulary.entities))
        self.dependent = nn.Linear(wide, ARC_WIDTH)
        self.governor = nn.Linear(wide, ARC_WIDTH)
        self.bilinear = nn.Linear(ARC_WIDTH, ARC_WIDTH)
        self.distance = nn.Linear(ARC_WIDTH, 2 * REACH + 1)
        self.pair = nn.Linear(2 * wide, LABEL_WIDTH)
        self.deprel = nn.Linear(LABEL_WIDTH, len(vocabulary.deprels))
        self.rate = 0.0

    @staticmethod
    def _lstms(widths: list[int], hidden: int) -> nn.ModuleList:
        return nn.ModuleList(nn.LSTM(width, hidden, bidirectional=True, batch_first=True) for width in widths)

    def drop(self, x: Tensor, share: float = 1.0) -> Tensor:
        rate = self.rate * share
        return x * ((torch.rand(x.shape) >= rate) / (1 - rate)) if self.training else x

    def embed(self, batch: Tensor) -> Tensor:
        vector, keys = batch[..., VECTOR], batch[..., WORD:].clone()
        if self.training:
            # Hiding rare words teaches the network what to do with unknown ones.
            chance, frequency = torch.rand(vector.shape), batch[..., FREQUENCY]
            keys[..., 0] *= chance > 0.06 + 3 / (4 + frequency)
            vector = vector * (chance > 0.04 + 0.25 / (1 + frequency))
        learned = self.learned(keys.flatten(0, 1)).view(*vector.shape, -1)
        flag = (batch[:, :1, ENTITY, None] == IGNORE) * self.ewt_flag
        return self.drop(torch.cat([self.vectors[vector], learned], -1), 0.7) + flag

    def encode(self, lstms: nn.ModuleList, x: Tensor) -> Tensor:
        x = lstms[0](x)[0]
        for lstm in lstms[1:]:
            x = x + lstm(self.drop(x))[0]
        return self.drop(x)

    def split(self, batch: Tensor) -> dict[int, Tensor]:
        return {FIRST: self.first(self.encode(self.splitter, self.embed(batch)))}

    def forward(self, batch: Tensor) -> dict[int, Tensor]:
        """The scores of each column's labels. Relations are scored on the true arcs."""
        inputs = self.embed(batch)
        x = self.encode(self.encoder, inputs)
        lexical = relu(self.lexical(torch.cat([x, inputs], -1)))
        dependent, governor = relu(self.dependent(x)), relu(self.governor(x))
        places = torch.arange(x.shape[1])
        offsets = (places[None] - places[:, None]).clamp(-REACH, REACH) + REACH
        arcs = self.bilinear(dependent) @ governor.transpose(1, 2)
        arcs = arcs + self.distance(dependent).gather(2, offsets.expand(len(x), -1, -1))
        heads = batch[..., HEAD].clamp(min=0) + torch.arange(len(x))[:, None] * x.shape[1]
        pairs = torch.cat([x, x.flatten(0, 1).index_select(0, heads.flatten()).view_as(x)], -1)
        return {
            TAG: self.tag(lexical),
            ENTITY: self.entity(lexical),
            HEAD: arcs,
            DEPREL: self.deprel(relu(self.pair(pairs))),
        }


def loss(scores: dict[int, Tensor], batch: Tensor) -> Tensor:
    total = sum(
        cross_entropy(score.flatten(0, 1), batch[..., column].flatten(), reduction="sum")
        for column, score in scores.items()
    )
    return total / BATCH_TOKENS


@torch.no_grad()
def evaluate(network: Network, dev: list[np.ndarray]) -> str:
    """Greedy accuracies, to watch training by. benchmarks/front_end.py scores the finished model."""
    network.eval()
    right: Counter[str] = Counter()
    for batch in map(torch.from_numpy, dev):
        hit = {column: score.argmax(-1) == batch[..., column] for column, score in network(batch).items()}
        counts = {"tag": hit[TAG], "entity": hit[ENTITY], "UAS": hit[HEAD], "LAS": hit[HEAD] & hit[DEPREL]}
        right.update({name: int(hits.sum()) for name, hits in counts.items()})
    network.train()
    tokens = sum((batch[..., HEAD] >= 0).sum() for batch in dev)
    return "  ".join(f"{name} {100 * count / tokens:.2f}" for name, count in right.items())


def export(network: Network, vocabulary: Vocabulary, vectors: np.ndarray, folder: Path) -> None:
    arrays = {
        name: value.half().numpy() for name, value in network.state_dict().items() if name != "ewt_flag"
    }
    config = {
        "format": 1,
        "vector_scale": 1 / 32,
        "tags": list(vocabulary.tags),
        "deprels": list(vocabulary.deprels),
        "entity_types": list(vocabulary.entities),
    }
    contents = {
        "weights.safetensors": save({**arrays, "vectors": vectors}),
        "config.json": json.dumps(config, indent=1).encode(),
        "vocabulary.json": json.dumps(
            {"vectors": list(vocabulary.words), "features": list(vocabulary.features)}, separators=(",", ":")
        ).encode(),
    }
    for name, content in contents.items():
        with atomic_write(folder / name) as stream:
            stream.write(content)


@dataclass
class Stage:
    name: str
    start: str | None
    """The stage whose weights this one starts from."""
    documents: list[str]
    ewt_share: float
    steps: int
    dropout: float
    peak_rate: float
    last_rate: float = 0.0
    renamed: float = 0.0
    """The odds that a sentence is drawn with other names in it."""

    def rate(self, step: int) -> float:
        decay = min(1.0, (1 - step / self.steps) / 0.7)
        return min(1.0, step / 60) * (self.last_rate + (self.peak_rate - self.last_rate) * decay)


def train(
    stage: Stage, network: Network, gum: list[Variants], ewt: list[Variants], work: Path
) -> Iterator[int]:
    """Run what is left of a stage, yielding the step after each checkpoint."""
    optimiser = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.95), weight_decay=0.04, fused=True)
    checkpoint, done = work / f"{stage.name}.pt", 0
    if checkpoint.exists():
        state = torch.load(checkpoint, weights_only=True)
        network.load_state_dict(state["network"])
        optimiser.load_state_dict(state["optimiser"])
        done = state["step"]
    elif stage.start:
        network.load_state_dict(torch.load(work / f"{stage.start}.pt", weights_only=True)["network"])
    random.seed(f"{stage.name} {done}")
    torch.manual_seed(random.getrandbits(32))
    network.rate = stage.dropout
    batches = sentence_batches(gum, ewt, stage)
    for step in range(done + 1, stage.steps + 1):
        optimiser.param_groups[0]["lr"] = stage.rate(step)
        batch = torch.from_numpy(next(batches))
        loss(network(batch), batch).backward()
        if step % SPLITTER_EVERY == 0:
            batch = torch.from_numpy(windows(gum, ewt))
            (4 * loss(network.split(batch), batch)).backward()
        nn.utils.clip_grad_norm_(network.parameters(), 2.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()
        if step % 1000 == 0 or step == stage.steps:
            state = {"network": network.state_dict(), "optimiser": optimiser.state_dict(), "step": step}
            with atomic_write(checkpoint) as stream:
                torch.save(state, stream)
            yield step


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "--data", type=Path, required=True, help="holds gum.tar.gz and ud/en_ewt-train.conllu.gz"
    )
    parser.add_argument(
        "--vectors", type=Path, required=True, help="the vocab folder of en_core_web_lg 3.8.0"
    )
    parser.add_argument("--work", type=Path, required=True, help="for checkpoints and finished models")
    parser.add_argument("--steps", type=int, default=14_000, help="of the final stage")
    options = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    torch.manual_seed(0)
    random.seed(0)

    splits = read_gum(options.data / "gum.tar.gz")
    names = sorted(name for name in splits["train"] if name.split("_")[1] not in NON_COMMERCIAL)
    ewt_text = gzip.decompress((options.data / "ud" / "en_ewt-train.conllu.gz").read_bytes()).decode()
    ewt_sentences = list(read_conllu(ewt_text, entities=False))
    words, vectors = shrink_vectors(options.vectors)
    vocabulary = Vocabulary(ewt_sentences + [s for name in names for s in splits["train"][name]], words)

    people = given_names([s for name in names for s in splits["train"][name]], words, vectors)

    def encode(sentences: list[Sentence]) -> list[Variants]:
        variants = (roughen(s) + [rename(s, people) for _ in range(RENAMINGS)] for s in sentences)
        return [list(map(vocabulary.encode, some)) for some in variants]

    ewt, gum = encode(ewt_sentences), {name: encode(splits["train"][name]) for name in names}
    dev = by_length([vocabulary.encode(s) for document in splits["dev"].values() for s in document])
    network = Network(vocabulary, vectors)
    for stage in (
        Stage("ewt", None, [], 1.0, 1500, 0.1, 4e-3, 2e-3),
        Stage("fold-0", "ewt", names[0::2], 0.4, 1400, 0.15, 3e-3),
        Stage("fold-1", "ewt", names[1::2], 0.4, 1400, 0.15, 3e-3),
        Stage("final", "fold-1", names, 0.7, options.steps, 0.28, 2.5e-3, renamed=0.4),
    ):
        folder = options.work / stage.name
        folder.mkdir(parents=True, exist_ok=True)
        seen = [sentence for name in stage.documents for sentence in gum[name]]
        for step in train(stage, network, seen, ewt, options.work):
            export(network, vocabulary, vectors, folder)
            spent = f"{time.process_time():.0f} CPU s"
            print(f"{stage.name} {step}/{stage.steps}  {spent}  {evaluate(network, dev)}", file=sys.stderr)
        if stage.name.startswith("fold"):
            held_out = sorted(set(splits["train"]) - set(stage.documents))
            (folder / "held-out.json").write_text(json.dumps(held_out, indent=1))


if __name__ == "__main__":
    main()
