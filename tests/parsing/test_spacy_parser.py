import pickle
from dataclasses import replace

import pytest
import spacy
from hypothesis import given
from hypothesis import strategies as st
from spacy.tokens import Doc
from spacy.training import Example

import coreftree
from coreftree import Chain, CoreftreeError, Document
from coreftree.parsing.retokenising import onto_words, word_ends
from coreftree.parsing.spacy_parser import SpacyParser

NAMES = {"Kari": "Fem", "Anne": "Fem", "Ola": "Masc", "Per": "Masc"}
PRONOUNS = {"Hun": "Fem", "Han": "Masc"}


def analysed(vocab, words):
    """Sentences of three words, such as "Kari kom .", with their UD parse."""

    def morph(word):
        if word in PRONOUNS:
            return f"Gender={PRONOUNS[word]}|Number=Sing|Person=3|PronType=Prs"
        return f"Gender={NAMES[word]}|Number=Sing" if word in NAMES else ""

    places = range(len(words))
    pos = [("PRON" if words[k] in PRONOUNS else "PROPN", "VERB", "PUNCT")[k % 3] for k in places]
    deps = [("nsubj", "ROOT", "punct")[k % 3] for k in places]
    heads = [min(k - k % 3 + 1, len(words) - 1) for k in places]
    return Doc(vocab, words, pos=pos, morphs=list(map(morph, words)), heads=heads, deps=deps)


def trained(nlp, examples, steps, **parser):
    sizes = {"width": 32, "depth": 1, "embed_size": 500, "window_size": 1, "maxout_pieces": 2}
    small = {"@architectures": "spacy.HashEmbedCNN.v2", "pretrained_vectors": None, "subword_features": True}
    for name, config in (("morphologizer", {}), ("parser", {"min_action_freq": 1, **parser})):
        nlp.add_pipe(name, config=config)
        nlp.replace_pipe(name, name, config=config | {"model": _model(nlp, name, small | sizes)})
    spacy.util.fix_random_seed(0)
    optimiser = nlp.initialize(lambda: examples)
    optimiser.learn_rate = 0.01
    for step in range(steps):
        first = 8 * step % len(examples)
        nlp.update(examples[first : first + 8], sgd=optimiser)
    return nlp


def _model(nlp, name, tok2vec):
    return {**nlp.get_pipe_config(name)["model"], "tok2vec": tok2vec}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    nlp = spacy.blank("nb")
    sentences = [[who, verb, "."] for who in (*NAMES, *PRONOUNS) for verb in ("kom", "lo")]
    examples = [Example(Doc(nlp.vocab, words), analysed(nlp.vocab, words)) for words in sentences]
    path = tmp_path_factory.mktemp("parser") / "nb_tiny"
    trained(nlp, examples, 30).to_disk(path)
    return path


@pytest.fixture
def wrapped():
    """Like UDPipe's wrapper: the tokenizer parses, and spells contractions out."""
    nlp = spacy.blank("xx")
    nlp.tokenizer = lambda text: analysed(nlp.vocab, text.replace("Lo", "Hun lo").replace(".", " .").split())
    return nlp


def texts(result):
    return [[mention.text for mention in chain] for chain in result.chains]


def test_plain_text_resolves_in_one_command(cli, folder, tmp_path):
    (tmp_path / "story.txt").write_text("Kari kom. Ola kom.\n\nHun lo. Han lo.")
    options = "-m", "xx-fast", "--parser", folder, "--to", "txt"
    status, out, err = cli("resolve", tmp_path / "story.txt", *options)
    assert (status, out.strip()) == (0, "Kari kom. Ola kom.\n\nKari lo. Ola lo."), err


def test_a_resolver_keeps_its_parser_when_pickled_and_others_do_not_get_it(folder):
    again = pickle.loads(pickle.dumps(coreftree.load("xx-fast", parser=folder)))
    assert texts(again("Kari kom. Hun lo.")) == [["Kari", "Hun"]]
    with pytest.raises(CoreftreeError, match="--parser NAME"):
        coreftree.load("xx-fast")("Kari kom. Hun lo.")


def test_a_loaded_pipeline_serves_too_and_a_given_parse_is_kept(wrapped):
    resolver = coreftree.load("xx", parser=wrapped)
    parsed = resolver("Ola kom. Han lo.").document
    own = replace(parsed, lemmas=("own",) * 6)
    assert resolver(own).document.lemmas == own.lemmas
    assert resolver(own, layers="predicted").document.lemmas is None


def test_convert_and_train_keep_tokens_and_chains(cli, folder, tmp_path):
    bare = Document.from_sentences([["Kari", "kom", "."], ["Hun", "lo.", "Ola", "lo"]], id="story")
    bare = bare.with_chains([Chain((bare.mention(0, 1), bare.mention(3, 4)))])
    coreftree.write(bare, source := tmp_path / "bare.conllu")
    assert cli("convert", source, "--parser", folder, "-o", tmp_path / "parsed.conllu").status == 0
    (parsed,) = coreftree.read(tmp_path / "parsed.conllu")
    assert (parsed.words, parsed.sentence_starts, parsed.chains) == (bare.words, (0, 3), bare.chains)
    assert parsed.deprels[:3] == ("nsubj", "root", "punct")
    model = tmp_path / "model"
    assert cli("train", source, "--language", "no", "--parser", folder, "-o", model).status == 0
    resolver = coreftree.load(model, parser=folder)
    assert resolver.info()["training"]["parser"] == "nb_tiny"
    assert texts(resolver("Kari kom. Hun lo.")) == [["Kari", "Hun"]]


def test_a_wrappers_respelled_words_leave_the_text_and_offsets_alone(wrapped):
    (parsed,) = SpacyParser(wrapped).parse([Document.from_text("Kari  kom.\nLo.")])
    assert [parsed.text[a:b] for a, b in zip(parsed.starts, parsed.ends, strict=True)] == list(parsed.words)
    assert parsed.words == ("Kari", "kom", ".", "Lo", ".")
    assert (parsed.heads, parsed.sentence_starts) == ((1, -1, 1, -1, 3), (0, 3))


def test_clitics_are_cut_off_and_contractions_stay_whole():
    assert word_ends("darle del pan", ["dar", "le", "de", "el", "pan"])[0] == 3
    assert word_ends("zum Haus", ["zu", "dem", "Haus"]) == [3]


@given(st.lists(st.text("ab.", min_size=1, max_size=3), min_size=1, max_size=9), st.data())
def test_a_parse_laid_over_any_other_words_is_a_tree(theirs, data):
    heads = tuple(data.draw(st.integers(-1, token - 1)) for token in range(len(theirs)))
    parsed = Document.from_sentences([theirs], heads=heads, deprels=("dep",) * len(heads))
    ours = data.draw(st.lists(st.text("abc", min_size=1, max_size=3), min_size=1, max_size=9))
    laid = onto_words(parsed, ours)
    for token in range(len(ours)):
        for _ in ours:
            token = laid.heads[token] if token >= 0 else token
        assert token == -1


def test_a_pipeline_that_is_missing_or_gives_no_ud_is_refused(refused, tmp_path, wrapped):
    (tmp_path / "story.txt").write_text("Kari kom.")
    assert "spacy download nb_absent" in refused("resolve", tmp_path / "story.txt", "--parser", "nb_absent")
    with pytest.raises(CoreftreeError, match="gives no dependencies"):
        coreftree.load("xx", parser=spacy.blank("nb"))("Kari kom.")
    pytest.importorskip("en_core_web_sm")
    with pytest.raises(CoreftreeError, match="not UD's"):
        coreftree.load("xx", parser="en_core_web_sm")("Anna came.")


def test_a_small_pipeline_trained_on_narc(data):
    *known, unseen = coreftree.read(data / "corefud" / "no_narc-dev.conllu.gz")[:9]
    nlp = spacy.blank("nb")

    def example(one, start, end):
        words, heads = list(one.words[start:end]), one.heads[start:end]
        deps = [deprel.replace("root", "ROOT") for deprel in one.deprels[start:end]]
        heads = [head - start if head >= 0 else place for place, head in enumerate(heads)]
        gold = Doc(nlp.vocab, words, pos=list(one.upos[start:end]), heads=heads, deps=deps)
        return Example(Doc(nlp.vocab, words), gold)

    trained(nlp, [example(one, *bounds) for one in known for bounds in one.sentences], 40)
    result = coreftree.load("xx", parser=nlp)(unseen.text)
    found = {(mention.start, mention.end) for chain in result.chains for mention in chain}
    marked = {(mention.start, mention.end) for chain in unseen.chains for mention in chain}
    assert len(found & marked) > 0.3 * len(found) > 0
