"""A chat's last message, made to stand alone."""

import pickle
from collections.abc import Sequence
from types import SimpleNamespace

import pytest

from coreftree import CoreftreeError


def chat(*contents):
    return [
        {"role": "assistant" if text.startswith(">") else "user", "content": text.removeprefix(">")}
        for text in contents
    ]


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        (
            ["What is Tarvo Ltd?", ">Tarvo Ltd mines zinc.", "When was it founded?"],
            "When was Tarvo Ltd founded?",
        ),
        (["What is gout?", "Is it curable?", "What is asthma?", "What causes it?"], "What causes asthma?"),
        (["What are sea otters?", "Where do they live?"], "Where do sea otters live?"),
        (["Who runs Tarvo Ltd?", ">Ines Duarte does.", "How old is she?"], "How old is Ines Duarte?"),
        (
            ["Who were the Vikings?", "Where did they go?"],
            "Where did the Vikings go?",
        ),
        (["I am moving to Bergen.", ">Good luck!", "How do I get there?"], "How do I get to Bergen?"),
        (["I am moving to Bergen.", ">Good luck!", "Is rent high there?"], "Is rent high in Bergen?"),
        (
            ["My bread is dense.", ">Try a stronger flour.", "Does that cost more?"],
            "Does the stronger flour cost more?",
        ),
        (
            ["Name some ports.", ">1. Bergen\n2. Hull\n3. Cadiz", "How big is the second one?"],
            "How big is Hull?",
        ),
        (["What is gout?", "What is tofu and how is it made?"], "What is tofu and how is it made?"),
        (["What is gout?", "How long does it take to recover?"], "How long does it take to recover?"),
        (["How high is Ben Nevis?", ">1,345 metres.", "What time is it?"], "What time is it?"),
        (["Tell me about Oslo.", ">Oslo is a city in Norway.", "What time is it?"], "What time is it?"),
        (["What is Rust?", ">Rust is a language.", "What day is it today?"], "What day is it today?"),
        (["What is Diwali?", ">Diwali is a festival.", "What day is it held?"], "What day is Diwali held?"),
        (["Tell me about Oslo.", ">Oslo is in Norway.", "Hey there!"], "Hey there!"),
        (["Tell me about Oslo.", ">Oslo is in Norway.", "Are you still there?"], "Are you still there?"),
        (["Name some tools.", ">Jenkins, Git and Vim.", "Who made the first one?"], "Who made Jenkins?"),
        (
            ["Name some ports.", ">1. Bergen\n2. Hull\n3. Cadiz", "I own two boats. The second one leaks."],
            "I own two boats. The second one leaks.",
        ),
        (["Is it raining?"], "Is it raining?"),
        (["What is gout?", ""], ""),
    ],
)
def test_the_last_message_gets_its_subject(en, contents, expected):
    assert en.standalone(chat(*contents)) == expected


@pytest.mark.parametrize(
    ("question", "needed"),
    [
        ("And in Hull?", True),
        ("What about the winter?", True),
        ("What are the risks?", True),
        ("Is there anything else?", True),
        ("How do I get there?", False),
        ("How do I boil an egg?", False),
        ("Who founded Tarvo Ltd?", False),
    ],
)
def test_it_says_whether_a_message_still_leans_on_the_chat(en, question, needed):
    assert en.standalone(chat("I am moving to Bergen.", ">Good luck!", question)).needs_context is needed


def test_a_first_message_needs_no_context_and_the_answer_pickles(en):
    assert pickle.loads(pickle.dumps(en.standalone(chat("And in Hull?")))).needs_context is False


def test_messages_as_libraries_have_them(en):
    messages = [
        SimpleNamespace(type="human", content=[{"type": "text", "text": "What is gout?"}, {"type": "image"}]),
        {"role": "system", "content": "Acme Corp is your maker."},
        {"role": "assistant", "content": None, "tool_calls": []},
        SimpleNamespace(type="human", content="Is it rare?"),
    ]
    assert en.standalone(messages) == "Is gout rare?"


def test_a_long_answer_is_not_cut_at_a_title(en):
    answer = ">Dr. Ines Duarte founded it.\n" + "Sales rose every year.\n" * 30
    assert (
        en.standalone(chat("Who founded the firm?", answer, "How old is she?")) == "How old is Ines Duarte?"
    )


def test_a_long_list_keeps_its_last_item(en):
    remark = "This port is busy in summer, and its ferries leave on most days of the week. " * 3
    answer = "\n".join(
        f"{n}. {port}: {remark}" for n, port in enumerate(("Bergen", "Hull", "Oslo", "Cadiz"), 1)
    )
    assert (
        en.standalone(chat("Name some ports.", ">" + answer, "How big is the last one?"))
        == "How big is Cadiz?"
    )


def test_long_code_in_an_answer_does_not_protect_what_follows(en):
    code = ">```python\n" + "print(number)\n" * 60 + "```"
    assert en.standalone(chat("Show me a loop.", code, "What is gout?", "Is it rare?")) == "Is gout rare?"


def test_tool_messages_do_not_use_up_the_chat(en):
    first, last = chat("What is gout?", "Is it rare?")
    tools = [{"role": "assistant", "tool_calls": []}, {"role": "tool", "content": "42"}] * 30
    assert en.standalone([first, *tools, last]) == "Is gout rare?"


def test_only_the_end_of_a_long_chat_is_read(en):
    class Endless(Sequence):
        def __len__(self):
            return 10**9

        def __getitem__(self, index):
            assert index > 10**9 - 50
            return chat("Is it rare?" if index == 10**9 - 1 else "What is gout?")[0]

    assert en.standalone(Endless()) == "Is gout rare?"


@pytest.mark.parametrize(
    "messages", [[], "Is it rare?", ["Is it rare?"], [{"role": "user"}], [{"content": "Hi"}]]
)
def test_bad_messages_are_refused(en, messages):
    with pytest.raises(CoreftreeError, match="message"):
        en.standalone(messages)


@pytest.mark.parametrize(
    ("items", "expected"),
    [
        ("1. **Lite**: $4 a month\n2. **Plus**: $9 a month, with backups", "Plus"),
        ("- **Regular**: arrives in a week\n- **Rush**: arrives in a day", "Rush"),
        ("1. Bergen\n   - Has a fish market\n2. Cadiz\n   - Has a beach", "Cadiz"),
        ("1. *Cold Water* by Ida Roth\n2. *Forgotten* by Jon Weir", "Forgotten"),
        ("1. Unplug the printer.\n2. Clean the tray.", "the second one"),
    ],
)
def test_an_ordinal_takes_the_label_of_its_item(en, items, expected):
    question = en.standalone(
        chat("What do you suggest?", f">Here:\n\n{items}", "Tell me about the second one.")
    )
    assert question == f"Tell me about {expected}."
    assert question.needs_context is (expected == "the second one")


@pytest.mark.parametrize(
    ("question", "leans"),
    [
        ("Do both run on Linux?", True),
        ("Which is quicker on Linux?", True),
        ("Do both Vim and Emacs run on Linux?", False),
    ],
)
def test_a_choice_that_is_not_listed_needs_context(en, question, leans):
    messages = chat("Compare Vim and Emacs.", ">Vim is small. Emacs does more.", question)
    assert en.standalone(messages).needs_context is leans
