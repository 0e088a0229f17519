"""Quotations, and who says them."""

import json
import pickle

import pytest

import coreftree

TALK = (
    '"The ferry is late," said Nora.\n\n"I can wait," said Felix.\n\n'
    '"You always say that."\n\n"And I always do."'
)


@pytest.mark.parametrize(
    ("text", "quoted"),
    [
        ('Nora said, "Come in." He did.', ["Come in."]),
        ("‘It’s the boys’ boat,’ she said.", ["It’s the boys’ boat,"]),
        ("«Come in», she said. 「Thanks」", ["Come in", "Thanks"]),
        ("— Come in, said Nora.\n— Thank you.", ["Come in,", "Thank you."]),
        ("“He said ‘no’ to me,” she said.", ["He said ‘no’ to me,"]),
        ('She began, "It rained.\n\n"Then it snowed." He nodded.', ['It rained.\n\n"Then it snowed.']),
        ("The 12\" pipe and the 8\" pipe burst in the '90s, and the owners' cellar filled.", []),
    ],
)
def test_marks_of_each_kind_open_a_quotation_but_inches_and_apostrophes_do_not(text, quoted):
    quotes = coreftree.load("en-fast")(text).quotes
    assert [quote.text for quote in quotes] == [text[quote.start : quote.end] for quote in quotes] == quoted


def test_untagged_turns_alternate(en):
    result = en(TALK)
    assert [quote.speaker.name for quote in result.quotes] == ["Nora", "Felix", "Nora", "Felix"]
    assert all(quote.speaker in result.entities and 0 < quote.confidence <= 1 for quote in result.quotes)
    assert pickle.loads(pickle.dumps(result)).quotes == result.quotes


def test_the_speaker_is_the_i_of_the_quotation(en):
    assert '"Felix can wait," said Felix.' in en(TALK).rewrite(speakers=True)


def test_a_title_has_no_speaker(en):
    [quote] = en('The film "Paper Harbour" opened in May.').quotes
    assert (quote.speaker, quote.confidence) == (None, None)


def test_quotations_can_be_protected(en):
    result = en('Felix was late. "He is never on time," said Nora. He arrived at noon.')
    assert result.rewrite().count("Felix") == 3
    assert result.rewrite(protect="quotations") == result.text.replace("He arrived", "Felix arrived")


def test_offsets_are_those_of_the_markup(en):
    html = "<p>&ldquo;Come <b>in</b> now,&rdquo; said Nora.</p>"
    [quote] = en(html, markup="html").quotes
    assert (html[quote.start : quote.end], quote.speaker.name) == ("Come <b>in</b> now,", "Nora")


def test_the_command_lists_them(cli, tmp_path):
    (tmp_path / "talk.txt").write_text(TALK)
    record = json.loads(cli("resolve", tmp_path / "talk.txt", "-m", "en-fast", "--quotes").out)
    assert [quote["speaker"] for quote in record["quotes"][:2]] == ["Nora", "Felix"]


def test_the_page_shows_speakers_and_counts_what_they_say(en):
    page = en(TALK).to_html()
    assert page.count('<span class="ct-speaker" data-name="Felix"') == 2
    assert ", 2 quotations" in page


def test_a_speaker_without_a_name_goes_by_the_usual_phrase(en):
    said = '"{}," said the man in the grey coat.\n\n'
    text = "A tall old man came in.\n\n" + "".join(map(said.format, ("Sit down", "Listen", "Go home")))
    assert {quote.speaker.name for quote in en(text).quotes} == {"the man in the grey coat"}


def test_a_heading_in_capitals_does_not_lengthen_a_speakers_name(en):
    text = 'MR. OWEN PRATT S VISIT\n\nMr. Owen Pratt rang. "Let me in," said Mr. Pratt.'
    assert en(text).quotes[0].speaker.name == "Owen Pratt"
