import random

import numpy as np
import pytest

from coreftree.document import Document
from coreftree.parsing.front_end import load_front_end
from coreftree.training.front_end.examples import VECTOR_WIDTH, FrontEndVocabulary, roughen
from coreftree.training.front_end.treebanks import read_conllu

TREEBANK = """\
1 Anna Anna PROPN NNP Number=Sing 3 nsubj _ Entity=(1-person-new
2 Berg Berg PROPN NNP Number=Sing 1 flat _ Entity=1)
3 sold sell VERB VBD Tense=Past 0 root _ _
4 the the DET DT _ 5 det _ Entity=(2-object-new
5 boat boat NOUN NN Number=Sing 3 obj _ Entity=2)
6 . . PUNCT . _ 3 punct _ _
""".replace(" ", "\t")
(SENTENCE,) = read_conllu(TREEBANK, entities=True)


def test_a_mention_gives_its_type_to_its_head():
    assert [token.entity for token in SENTENCE] == ["person", "", "", "", "object", ""]


def test_the_front_end_loads_what_training_wrote_and_has_learned_from_it(tmp_path):
    torch = pytest.importorskip("torch")
    from coreftree.training.front_end.network import TrainableNetwork, export
    from coreftree.training.front_end.stages import Stage, train

    torch.manual_seed(0)
    random.seed(0)
    vocabulary = FrontEndVocabulary([SENTENCE] * 4, ["", "anna", "sold", "the", "boat", "."])
    vectors = np.random.default_rng(0).integers(-60, 60, (6, VECTOR_WIDTH), dtype=np.int8)
    corpus = [[vocabulary.encode(variant) for variant in roughen(SENTENCE) * 2]] * 50
    network = TrainableNetwork(vocabulary, vectors)
    stage = Stage("only", None, [], ewt_share=0, steps=12, dropout=0, peak_rate=0.05)
    assert list(train(stage, network, corpus, corpus, tmp_path)) == [12]
    export(network, vocabulary, vectors, tmp_path)

    words = Document.from_sentences([[token.word for token in SENTENCE]])
    (parsed,) = load_front_end(tmp_path).parse([words], keep_layers=False)
    assert parsed.upos == ("PROPN", "PROPN", "VERB", "DET", "NOUN", "PUNCT")
    assert parsed.heads == (2, 0, -1, 4, 2, 2)
