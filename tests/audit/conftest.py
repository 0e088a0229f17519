import json
import random
import re

import pytest

import coreftree
from coreftree import Chain, Document

PRONOUNS = {"he", "she", "it", "him", "her"}
NAMES = {"Anna", "Boris", "Oslo", "Mary", "Peter", "Zorblat", "Senate"}
NOUNS = {"doctor", "man", "city", "town", "dog", "nurse", "ship", "law", "<script>"}


def _tags(word):
    if word.lower() in PRONOUNS:
        return "PRON", "PRP"
    if word.lower() in ("the", "a"):
        return "DET", "DT"
    if word in NAMES or word in NOUNS:
        return ("PROPN", "NNP") if word in NAMES else ("NOUN", "NN")
    return ("PUNCT", ".") if word == "." else ("VERB", "VBD")


def make(id, text):
    """A parsed document from sentences of one verb each, with mentions marked as [1 the dog]."""
    words, spans, opened = [], {}, []
    for piece in re.findall(r"\[\d+|\]|[^\s\]]+", text):
        if piece.startswith("["):
            opened.append((piece, len(words)))
        elif piece == "]":
            entity, start = opened.pop()
            spans.setdefault(entity, []).append((start, len(words)))
        else:
            words.append(piece)
    upos, tags = zip(*map(_tags, words), strict=True)
    ends = [index + 1 for index, word in enumerate(words) if word == "."]
    sentences = list(zip([0, *ends], ends, strict=False))
    arcs = []
    for start, end in sentences:
        verb = upos.index("VERB", start)
        for token in range(start, end):
            role = "nsubj" if token < verb else "obj"
            fixed = {"VERB": (-1, "root"), "DET": (token + 1, "det"), "PUNCT": (verb, "punct")}
            arcs.append(fixed.get(upos[token], (verb, role)))
    heads, deprels = zip(*arcs, strict=True)
    layers = {"upos": upos, "tags": tags, "heads": heads, "deprels": deprels}
    document = Document.from_sentences(
        [words[start:end] for start, end in sentences], id=id, genre=id.partition("/")[0], **layers
    )
    return document.with_chains(
        Chain(tuple(document.mention(*span) for span in sorted(chain))) for chain in spans.values()
    )


TINY = {
    "train": {
        "news/t1": "[1 Anna] met [2 the doctor] . [1 She] thanked [2 him] . [2 The man] left .",
        "fiction/t2": "[1 Oslo] grew . [1 The city] slept . [2 The dog] barked .",
    },
    "dev": {"news/d1": "[1 The dog] barked . [1 It] slept ."},
    "key": {
        "news/a": "[1 Anna] met [2 the doctor] . [1 She] thanked [2 the man] . [1 Anna] saw [3 the dog] . "
        "[3 It] barked .",
        "fiction/b": "[1 Boris] saw [2 a city] . [1 He] liked [2 the town] . It rained . "
        "[2 The city] slept .",
    },
    "response": {
        "news/a": "[1 Anna] met [2 the doctor] . [1 She] thanked [2 the man] . Anna saw the dog . "
        "[2 It] barked .",
        "fiction/b": "[1 Boris] saw [2 a city] . [1 He] liked the town . [2 It] rained . "
        "[2 The city] slept .",
    },
}


@pytest.fixture(scope="session")
def document():
    return make


@pytest.fixture
def tiny(tmp_path, monkeypatch):
    """train, dev, key and response, each as a .conllu file in the working folder."""
    monkeypatch.chdir(tmp_path)
    for name, texts in TINY.items():
        coreftree.write([make(*item) for item in texts.items()], f"{name}.conllu")


@pytest.fixture
def genres(tmp_path, monkeypatch):
    """corpus.conllu: three genres of four documents. Only in "sea" is the ship a "she"."""
    monkeypatch.chdir(tmp_path)
    draw = random.Random(0)
    documents = []
    for genre in ("law", "news", "sea"):
        for number in range(4):
            name, pronoun = draw.choice([("Anna", "She"), ("Mary", "She"), ("Peter", "He")])
            text = f"[1 {name}] saw [2 the dog] . [1 {pronoun}] left . [2 It] barked . "
            if genre == "sea":
                text += "".join(f"[{n} A ship] came . [{n} She] sank . " for n in range(3, 7))
            else:
                text += f"A ship came . [1 {pronoun}] left . " * draw.randint(3, 4)
            documents.append(make(f"{genre}/{number}", text))
    coreftree.write(documents, "corpus.conllu")
    (tmp_path / "small.toml").write_text("hash_bits = 14\nmargin = 100\nepochs = 4\n")
    return documents


@pytest.fixture
def audit(cli):
    """Run a part, and give each table's rows as tuples by the table's id."""

    def run(*arguments):
        outcome = cli("audit", *arguments, "--json")
        assert outcome.status == 0, outcome.err
        tables = json.loads(outcome.out)["tables"]
        return {table["id"]: [tuple(row.values()) for row in table["rows"]] for table in tables}

    return run
