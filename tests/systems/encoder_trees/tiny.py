"""A tiny encoder with random weights, and stories to train it on."""

import string

import pytest
from treebank import as_dependencies, stories

import coreftree
from coreftree import Document

TRAIN, DEV = ([as_dependencies(story) for story in stories(count, count)] for count in (20, 4))
SIZES = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 32}


def make_encoder(folder, kind="Bert", seed=0, **options):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    words = sorted({word.lower() for story in TRAIN for word in story.words} - set(string.printable))
    letters = string.ascii_lowercase + string.punctuation
    pieces = ["[UNK]", "[PAD]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{x}" for x in letters), *words]
    folder.mkdir(exist_ok=True)
    (folder / "vocab.txt").write_text("\n".join(pieces))
    transformers.BertTokenizerFast.from_pretrained(folder).save_pretrained(folder)
    config = getattr(transformers, f"{kind}Config")(
        vocab_size=len(pieces), max_position_embeddings=130, pad_token_id=1, initializer_range=0.3, **SIZES
    )
    torch.manual_seed(seed)
    getattr(transformers, f"{kind}Model")(config).save_pretrained(folder, **options)
    return str(folder)


def train(folder, documents=TRAIN[:4], dev=None, seed=0, **config):
    config = {"encoder": folder, "tuned_layers": 2, "adapter_rank": 2, "epochs": 1, **config}
    return coreftree.train(documents, dev=dev, system="encoder-trees", config=config, seed=seed)


def repeated(story, times):
    size = len(story.words)
    columns = {name: getattr(story, name) * times for name in ("tags", "upos", "deprels", "speakers")}
    heads = tuple(head + turn * size * (head >= 0) for turn in range(times) for head in story.heads)
    sentences = [story.words[start:end] for start, end in story.sentences] * times
    return Document.from_sentences(sentences, heads=heads, **columns)


def conll(resolver, documents=DEV):
    return coreftree.score(documents, [r.document for r in resolver.pipe(documents)], match="exact").conll
