"""The bundled `xx`, and the default that finds each document's language."""

import json
import pickle
import subprocess
import sys

import pytest

import coreftree
from coreftree import CoreftreeError, CoreftreeWarning

TEXTS = {
    "en": "Clara Holm opened a bakery. She runs it with her son.",
    "zh": "李明开了一家书店。他每天都在店里工作。",
    "ar": "وصل سمير حسن إلى بيروت أمس. وهو يعمل في مطعم صغير.",
    "de": "Clara Holm hat eine Bäckerei eröffnet. Sie arbeitet dort jeden Tag.",
    "fr": "Claire Morel a ouvert une boulangerie. Elle y travaille tous les jours.",
    "ru": "Анна Белова открыла пекарню. Она работает там каждый день.",
}
SUBJECTS = {
    "en": "Clara Holm runs",
    "zh": "李明每天",
    "ar": "وسمير حسن يعمل",
    "de": "Clara Holm arbeitet",
    "fr": "Claire Morel y travaille",
    "ru": "Анна Белова работает",
}
HINDI = "राम ने एक किताब खरीदी। वह उसे रोज़ पढ़ता है।"


@pytest.mark.parametrize("code", TEXTS)
def test_the_default_finds_the_language_and_names_the_subject(code):
    result = coreftree.load()(TEXTS[code])
    assert result.language == result.to_dict()["language"] == code
    assert SUBJECTS[code] in result.rewrite()
    person = result.entities[0]
    assert person.type == "person" and person.name in SUBJECTS[code]
    assert all(result.text[m.start : m.end] == m.text for chain in result.chains for m in chain)
    assert result.explain(result.links[0].anaphor).reasons


def test_english_gives_what_en_gives_and_loads_nothing_else():
    assert coreftree.load()(TEXTS["en"]).to_dict() == coreftree.load("en")(TEXTS["en"]).to_dict()
    program = (
        "import sys, coreftree; from coreftree.resolver.loading import _read_bundled as read; "
        f"resolver = coreftree.load(); print(read.cache_info().currsize); resolver({TEXTS['en']!r}); "
        "print(read.cache_info().currsize, 'py3langid' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["0", "1", "False"]


def test_the_default_and_its_results_pickle():
    results = list(pickle.loads(pickle.dumps(coreftree.load())).pipe(TEXTS.values()))
    assert [result.language for result in pickle.loads(pickle.dumps(results))] == list(TEXTS)


def test_a_language_alone_chooses_the_model(cli, tmp_path):
    (tmp_path / "short.txt").write_text("Anna kam. Sie lachte.")
    record = json.loads(cli("resolve", tmp_path / "short.txt", "--language", "de", "--to", "json").out)
    assert record["language"] == "de" and len(record["chains"]) == 1


@pytest.mark.parametrize(("model", "code", "name"), [("en", "de", "German"), ("zh", "ar", "Arabic")])
def test_a_named_model_warns_of_another_language(model, code, name):
    with pytest.warns(CoreftreeWarning, match=f"is in {name}.*--model xx"):
        assert coreftree.load(model)(TEXTS[code]).language == model


def test_a_folder_in_many_languages_goes_on_without_what_cannot_be_spelled(cli, tmp_path):
    for code, text in {**TEXTS, "hi": HINDI}.items():
        (tmp_path / f"{code}.txt").write_text(text, "utf-8")
    status, out, err = cli("resolve", tmp_path, "--to", "json")
    assert [json.loads(line)["language"] for line in out.splitlines()] == sorted(TEXTS)
    assert status == 1 and "hi" in err and "xx-accurate" in err
    with pytest.raises(CoreftreeError, match="xx-accurate"):
        coreftree.load("xx", language="hi")(HINDI)


def test_a_language_that_xx_did_not_learn_gets_a_warning():
    with pytest.warns(CoreftreeWarning, match="'pl'.*xx-accurate"):
        coreftree.load()("Anna kupiła wczoraj nowy samochód. Teraz jeździ nim codziennie do pracy.")


def test_an_attached_pronoun_is_a_mention_with_and_without_vowel_marks():
    for text, pronoun in (("باع سمير حسن سيارته أمس.", "ه"), ("بَاعَ سَمِيرٌ سَيَّارَتَهُ أَمْسِ.", "هُ")):
        [chain] = coreftree.load()(text).chains
        assert chain.mentions[-1].text == pronoun


def test_known_entities_chunks_and_chats_in_chinese():
    resolver, known = coreftree.load(), [{"name": "李明", "id": "p1"}]
    result = resolver(TEXTS["zh"], known=known)
    assert result.entities[0].id == "p1"
    assert "李明" in result.chunks(size=12)[1].context
    chat = [("user", "谁写了《呐喊》？"), ("assistant", "是鲁迅写的。"), ("user", "他是哪里人？")]
    assert resolver.standalone({"role": role, "content": text} for role, text in chat) == "鲁迅是哪里人？"


def test_markup_stays_around_a_rewritten_name():
    text = "<h1>书店</h1>\n<p><b>李明</b>开了一家书店。<i>他</i>每天都在店里工作。</p>"
    assert "<i>李明</i>每天" in coreftree.load()(text, markup="html").rewrite()


def test_a_name_outside_every_chain_has_a_type():
    entities = coreftree.load()("Clara Holm wohnt in der Stadt Hamburg und arbeitet gern.").entities
    assert [entity.type for entity in entities if entity.name == "Hamburg"] == ["place"]


def test_a_spacy_pipeline_settles_the_language_of_a_short_text():
    spacy = pytest.importorskip("spacy")
    assert coreftree.load()(spacy.blank("de")("Anna kam.")).language == "de"
    assert coreftree.load()(spacy.blank("de")(TEXTS["en"])).language == "en"


@pytest.mark.parametrize(
    "command",
    [
        "audit errors {0} --model xx",
        "audit errors {0} --response {0} --language ar",
        "audit links {0} --train {0} --model ar",
        "audit overlap {0} --train {0} --language ar",
        "check {0} --start-from xx --language ar",
    ],
)
def test_a_corpus_of_plain_text_is_audited_and_checked_without_a_parser(cli, tmp_path, command):
    mentions = [{"start": 6, "end": 14}, {"start": 32, "end": 34}]
    record = {"text": TEXTS["ar"], "chains": [{"mentions": mentions}]}
    (tmp_path / "key.jsonl").write_text(json.dumps(record) + "\n")
    status, out, err = cli(*(word.format(tmp_path / "key.jsonl") for word in command.split()), "--json")
    assert status < 2 and json.loads(out), err


@pytest.mark.parametrize(("pipeline", "code"), [("de", "de"), ("zh", "zh"), ("xx", "zh"), ("ar", "ar")])
def test_the_spacy_component_after_a_bare_tokeniser(pipeline, code):
    nlp = pytest.importorskip("spacy").blank(pipeline)
    nlp.add_pipe("coreftree")
    doc = nlp(TEXTS[code])
    assert SUBJECTS[code] in doc._.coref_resolved and len(doc.spans["coref_clusters_1"]) > 1


@pytest.mark.parametrize("greedyness", [0.5, 0.6])
def test_the_stand_in_for_neuralcoref_finds_the_language(greedyness):
    nlp = pytest.importorskip("spacy").blank("de")
    from coreftree.integrations import neuralcoref

    neuralcoref.add_to_pipe(nlp, greedyness=greedyness)
    assert SUBJECTS["de"] in nlp(TEXTS["de"])._.coref_resolved


def test_a_known_name_is_found_in_either_set_of_characters():
    result = coreftree.load()("陳志明是一位醫生。他很忙。", known=[{"name": "陈志明", "id": 1}])
    assert result.entities[0].id == 1


@pytest.mark.parametrize(("question", "needed"), [("ما عاصمة فرنسا؟", False), ("ماذا عن فرنسا؟", True)])
def test_an_arabic_question_needs_no_verb_to_stand_alone(question, needed):
    chat = [{"role": "user", "content": text} for text in ("كم عدد سكان مصر؟", question)]
    assert coreftree.load().standalone(chat).needs_context is needed


def test_a_stop_after_the_closing_mark_ends_the_search_for_a_speaker():
    result = coreftree.load()("قال سمير: «سأسافر غدا». وقالت ليلى: «أنا سعيدة».")
    assert [quote.speaker.name for quote in result.quotes] == ["سمير", "ليلى"]


def test_a_speech_verb_ends_a_quotation_that_a_dash_opens():
    [quote] = coreftree.load(language="fr")("— Je viens demain, répondit Paul.").quotes
    assert quote.text == "Je viens demain,"
