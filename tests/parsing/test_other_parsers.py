"""Stanza and UDPipe as parsers, and what is said where an extra is missing."""

import subprocess
import sys

import pytest

import coreftree
from coreftree import CoreftreeError, Document
from coreftree.parsing.spacy_parser import SpacyParser


@pytest.mark.parametrize(
    ("name", "package", "extra"),
    [
        ("nb_small", "spacy", "spacy"),
        ("stanza:nb", "stanza", "stanza"),
        ("udpipe:nb", "spacy_udpipe", "udpipe"),
    ],
)
def test_a_missing_extra_is_named(monkeypatch, name, package, extra):
    monkeypatch.setitem(sys.modules, package, None)
    with pytest.raises(CoreftreeError, match=rf"pip install 'coreftree\[{extra}\]'"):
        coreftree.load("sieves", parser=name)


def test_english_and_fastcoref_need_no_spacy_and_the_components_ask_for_it():
    code = """
import importlib, sys
sys.modules["spacy"] = sys.modules["srsly"] = None
import coreftree.cli.main
from coreftree.integrations.fastcoref import FCoref
print(FCoref("sieves").predict("Anna Berg came. Anna Berg left.").get_clusters())
for name in ("neuralcoref", "fastcoref.spacy_component"):
    try:
        importlib.import_module(f"coreftree.integrations.{name}")
    except coreftree.CoreftreeError as error:
        print(error.remedy)
"""
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    remedy = "Run: pip install 'coreftree[spacy]'"
    assert done.stdout.splitlines() == ["[['Anna Berg', 'Anna Berg']]", remedy, remedy], done.stderr


SPANISH = """\
1 Ana Ana PROPN _ _ 2 nsubj _ ner=S-PER
2 vino venir VERB _ _ 0 root _ ner=O
3 . . PUNCT _ _ 2 punct _ ner=O

1 Salió salir VERB _ _ 0 root _ ner=O
2-3 del _ _ _ _ _ _ _ ner=O
2 de de ADP _ _ 4 case _ _
3 el el DET _ Definite=Def 4 det _ _
4 Museo Museo PROPN _ _ 1 obl _ ner=B-LOC
5-6 del _ _ _ _ _ _ _ ner=I-LOC
5 de de ADP _ _ 7 case _ _
6 el el DET _ Definite=Def 7 det _ _
7 Prado Prado PROPN _ _ 4 nmod _ ner=E-LOC
""".replace(" ", "\t")


def test_stanza_keeps_names_at_contractions(monkeypatch):
    """Stanza's models are large downloads, so the pipeline makes Stanza's own document from a table."""
    stanza = pytest.importorskip("stanza")
    from stanza.utils.conll import CoNLL

    text = "Ana vino. Salió del Museo del Prado"

    class Pipeline(stanza.Pipeline):
        def __init__(self, lang, *, verbose, download_method):
            assert download_method is None
            self.lang, self.processors = lang, {"ner": None}

        def process(self, given, processors):
            parsed = CoNLL.conll2doc(input_str=SPANISH)
            parsed.text, end = text, 0
            for token in parsed.iter_tokens():
                token._start_char = text.index(token.text, end)
                token._end_char = end = token.start_char + len(token.text)
            parsed.build_ents()
            return [parsed] * len(given) if isinstance(given, list) else parsed

    monkeypatch.setattr(stanza, "Pipeline", Pipeline)
    for parser in ("stanza:es-test", Pipeline("es", verbose=False, download_method=None)):
        given = Document.from_sentences([text.replace(".", " .").split()])
        (parsed,) = SpacyParser(parser).parse([given])
        names = [(" ".join(parsed.words[start:end]), label) for start, end, label in parsed.names]
        assert names == [("Ana", "PER"), ("Museo del Prado", "LOC")]
        assert parsed.heads == (1, -1, 1, -1, 5, 3, 7, 5)
        assert parsed.upos[5] == "PROPN" and parsed.tags is None
        assert list(SpacyParser(parser).tokenise(text))[:3] == [(0, 3), (4, 8), (8, 9)]


@pytest.fixture(scope="module")
def udpipe_model(tmp_path_factory):
    pytest.importorskip("spacy_udpipe")
    from ufal.udpipe import InputFormat, ProcessingError, Sentence, Sentences, Trainer

    sentence = "1 {} _ PROPN _ _ 2 nsubj _ _\n2 kom _ VERB _ _ 0 root _ _\n3 . _ PUNCT _ _ 2 punct _ _\n\n"
    reader, sentences = InputFormat.newConlluInputFormat(), Sentences()
    reader.setText("".join(map(sentence.format, ["Kari", "Ola"] * 20)).replace(" ", "\t"))
    while reader.nextSentence(one := Sentence()):
        sentences.append(one)
    options = "epochs=3;dimension=16;batch_size=5", "iterations=2", "iterations=8;hidden_layer=20"
    path = tmp_path_factory.mktemp("udpipe") / "tiny.udpipe"
    path.write_bytes(Trainer.train("morphodita_parsito", sentences, Sentences(), *options, ProcessingError()))
    return path


@pytest.mark.parametrize("code", ["nb", "wo", "coptic", "gl-ctg"])
def test_udpipe_serves_languages_that_spacy_does_not_know(udpipe_model, code, cli, tmp_path):
    coreftree.write(Document.from_sentences([["Kari", "kom", "."]]), source := tmp_path / "bare.conllu")
    done = cli("convert", source, "--parser", f"udpipe:{code}:{udpipe_model}", "-o", tmp_path / "out.conllu")
    assert done.status == 0, done.err
    assert coreftree.read(tmp_path / "out.conllu")[0].deprels == ("nsubj", "root", "punct")


def test_a_udpipe_model_that_is_missing_or_damaged_is_refused(udpipe_model, tmp_path):
    (tmp_path / "damaged").write_bytes(udpipe_model.read_bytes()[:50])
    for file in ("damaged", "absent"):
        with pytest.raises(CoreftreeError, match="is no UDPipe model"):
            SpacyParser(f"udpipe:wo:{tmp_path / file}")
