"""Names for "I", "we" and "you"."""

from random import Random

import pytest

import coreftree


@pytest.fixture(scope="module")
def fast():
    return coreftree.load("en-fast")


@pytest.mark.parametrize(
    ("said", "expected"),
    [
        ("I am late.", "Rosa Eklund is late."),
        (
            "I'm late, and I've lost my map.",
            "Rosa Eklund is late, and Rosa Eklund has lost Rosa Eklund's map.",
        ),
        ("I don't know the way.", "Rosa Eklund doesn't know the way."),
        ("I buy and sell boats.", "Rosa Eklund buys and sells boats."),
        ("I will buy and sell boats.", "Rosa Eklund will buy and sell boats."),
        ("Are you ready?", "Is Jon Weir ready?"),
        ("You were right about me.", "Jon Weir was right about Rosa Eklund."),
        ("Do you have it?", "Does Jon Weir have it?"),
        ("Thank you. We are done.", "Thank you. We are done."),
        ("I hurt myself.", "I hurt myself."),
    ],
)
def test_in_turns(fast, said, expected):
    result = fast([{"speaker": "Rosa Eklund", "text": said}, {"speaker": "Jon Weir", "text": "Yes."}])
    assert result.rewrite(speakers=True) == f"{expected}\nYes."
    assert result.rewrite() == result.text


@pytest.mark.parametrize(
    ("speaker", "expected"),
    [("customer", "The customer needs help."), ("Speaker 1", "I need help."), ("ROSA", "Rosa needs help.")],
)
def test_a_label_must_be_a_name_or_a_role(fast, speaker, expected):
    assert fast([{"speaker": speaker, "text": "I need help."}]).rewrite(speakers=True) == expected


def test_among_three_only_a_vocative_tells_who_you_is(fast):
    said = {"Rosa Eklund": "Can you start?", "Jon Weir": "Mia, can you start?", "Mia Holt": "Yes."}
    result = fast([{"speaker": speaker, "text": text} for speaker, text in said.items()])
    assert result.rewrite(speakers=True) == "Can you start?\nMia, can Mia Holt start?\nYes."


@pytest.mark.parametrize(
    ("text", "author", "expected"),
    [
        ("I teach art. We meet on Fridays.", "Rosa Eklund", "Rosa Eklund teaches art. We meet on Fridays."),
        ("We pride ourselves on speed.", "Tarvo Ltd", "Tarvo Ltd prides itself on speed."),
        ('We asked Rosa. "I like it," she said.', "Jon Weir", 'We asked Rosa. "Rosa likes it," Rosa said.'),
        ("My name is Rosa Eklund. I teach art.", None, "My name is Rosa Eklund. Rosa Eklund teaches art."),
        ("Here at Tarvo Ltd, we mine zinc. Our pits are safe.", None, "Tarvo Ltd's pits are safe."),
        ("At Tarvo Ltd, we were shown the pits. We had come by bus.", None, "We had come by bus."),
        ("Dear Jon,\n\nI have your book.\n\nBest wishes,\nRosa", None, "Rosa has Jon's book."),
        ("I teach art.", None, "I teach art."),
    ],
)
def test_by_the_author_or_the_text(fast, text, author, expected):
    assert expected in fast(text, author=author).rewrite(speakers=True)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Hi Jon,\n\n{}\n\nRegards,\nRosa Eklund", "Hi Rosa,\n\n{}\n\nThanks,\nJon Weir"),
        ("{}\nBest wishes,\nRosa Eklund", "{}\nCheers,\nJon Weir"),
        ("My name is Rosa Eklund. {}", "My name is Jon Weir. {}"),
        ("{}\n\nThanks,\nRosa Eklund\nHead Teacher", "From: Jon Weir\n\nRosa,\n\n{}\n\nThanks,\nJon"),
        ("On Monday, Rosa Eklund wrote:\n> {}", "{}\n\nBest,\nJon Weir"),
        ("{}\n\nBest,\nRosa Eklund", "On Monday, Jon Weir wrote:\n> Hi Rosa,\n> {}"),
        ("Agent: I'm Rosa Eklund. {}\nCaller: Good.", "Agent: My name is Jon Weir. {}\nCaller: Good."),
    ],
)
def test_each_of_two_writers_in_one_text_has_their_own_i(fast, first, second):
    text = first.format("I teach art.") + "\n\n" + second.format("I build boats.")
    result = fast(text)
    owners = [
        next(e.name for e in result.entities if any(m.start == text.index(words) for m in e.mentions))
        for words in ("I teach", "I build")
    ]
    assert owners == ["Rosa Eklund", "Jon Weir"]


@pytest.mark.parametrize("naming", ['{} ("we") is a firm.', "Here at {}, we work hard."])
def test_we_holds_until_another_firm_says_it(fast, naming):
    text = f"{naming.format('Tarvo Ltd')} We sell zinc.\n\n{naming.format('Belmar Inc.')} We sell tin."
    rewritten = fast(text).rewrite(speakers=True)
    assert "Tarvo Ltd sells zinc." in rewritten
    assert "Belmar Inc. sells tin." in rewritten


def test_a_signature_states_nothing_of_the_words_before_its_letter(fast):
    text = (
        "I came home. I found a note.\n\nDear Sir,\n\nI have the dog. I want money.\n\nYours truly,\nJon Weir"
    )
    result = fast(text)
    assert "signed by" in str(result.explain(text.index("I want")))
    assert "signed by" not in str(result.explain(text.index("I found")))


def test_a_letter_stays_its_writers_after_she_has_introduced_herself(fast):
    text = "Dear Jon,\n\nMy name is Rosa Eklund.\n\nI teach art.\n\nRegards,\nRosa"
    result = fast(text)
    assert result.explain(text.index("I teach")).rule == 'the text says that "I" is Rosa Eklund'
    assert "Rosa Eklund teaches art." in result.rewrite(speakers=True)


def test_a_chunk_names_a_speaker_throughout():
    turns = [
        {"speaker": "Rosa Eklund", "text": "I am late, and I have lost my keys."},
        {"speaker": "Jon Weir", "text": "Oh dear."},
    ]
    chunk, _ = coreftree.load("en-fast")(turns).chunks([turn["text"] for turn in turns])
    assert chunk.rewritten == "Rosa Eklund is late, and Rosa Eklund has lost Rosa Eklund's keys."


@pytest.mark.parametrize(
    ("signatures", "writers"),
    [
        (["Robert Weir", "Bob"], 1),
        (["R. Eklund", "Rosa Eklund"], 1),
        (["Rosa", "Rosa Eklund", "Rosa Weir"], 2),
    ],
)
def test_forms_of_one_name_are_one_writer(en, signatures, writers):
    text = "\n\n".join(f"Hello,\nI agree.\nBest,\n{name}" for name in signatures)
    assert sum(entity.named for entity in en(text).entities) == writers


def test_a_greeting_after_a_quote_mark_is_no_part_of_a_name(en):
    result = en("On Monday, Jon Weir wrote:\n> Hi Rosa,\n> Can I see you on Friday?")
    assert "Rosa" in [entity.name for entity in result.entities]


def test_the_numeral_of_a_king_introduces_nobody(en):
    text = "He fought Otto I, Duke of Tarn, for years. I doubt this story."
    assert en(text).rewrite(speakers=True).endswith("I doubt this story.")


@pytest.mark.parametrize(
    "text",
    [
        "On Monday, Jon Weir wrote:\n> I build boats.\n\nThanks, I teach art.",
        "I teach art.\n\nRosa\n\n-----Original Message-----\nFrom: Jon Weir\nTo: Rosa\n\nI build boats.",
        "I teach art.\n\nThanks,\nRosa Eklund\n\nFrom: Jon Weir\nSent: Monday\n\nI build boats.",
        "I teach art. Last week Jon Weir wrote:\n\n> I build boats.\n\nI doubt it.\n\nBest,\nRosa",
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_reply_is_not_by_the_writer_whom_it_quotes(en, text, line_end):
    rewritten = en(text.replace("\n", line_end)).rewrite(speakers=True)
    assert "Jon Weir builds boats." in rewritten
    assert "Jon Weir teaches" not in rewritten
    assert "Jon Weir doubts" not in rewritten


@pytest.mark.parametrize(
    "text",
    [
        "Hi Rosa,\n\nThanks!\nJon said that I should write.",
        "Dear Madam,\n\nCould you help?",
        "Rosa Eklund: I quit last year.\nJon Weir: I read it yesterday.",
    ],
)
def test_what_would_be_a_wrong_name_or_tense_stays(en, text):
    assert en(text).rewrite(speakers=True) == text


def test_a_speakers_possessive_in_a_replacement_is_named_too(en):
    result = en("Rosa Eklund: I lost my ring. It was old.\nJon Weir: How sad.")
    assert "Rosa Eklund's ring was old." in result.rewrite(speakers=True)
    assert "My ring was old." in result.rewrite()


def test_any_jumble_of_a_thread_keeps_each_chain_in_one_entity(fast):
    lines = [
        "Hi Jon,", "Thanks,", "Rosa Eklund", "Jon", "From: Jon Weir", "From:", "To: Rosa", "wrote:", ">", "",
        "On Monday, Jon Weir <jon@example.org> wrote:", "I lost my ring.", "My name is Ida Roth.", "Do you?",
        "We at Tarvo Ltd sell zinc.", "Agent: I am Mia Holt.", "1. **Plus**: the second one",
    ]  # fmt: skip
    random = Random(0)
    for _ in range(150):
        drawn = random.choices(lines, k=random.randint(1, 12))
        result = fast("\n".join(random.choice(["", "", "> ", ">> "]) + line for line in drawn))
        for chain in result.chains:
            assert sum(set(chain.mentions) <= set(entity.mentions) for entity in result.entities) == 1
        rewritten = result.rewrite(mentions="all", speakers=True)
        assert all(result.text[edit.start : edit.end] == edit.original for edit in rewritten.edits)
