import pytest

import coreftree

RAIN = "Rain fell for a week."
MILL = (
    "The Ostrand Mill stands by a river in Sweden. The mill was built of brick. "
    "Farmers brought their rye to the mill. A flood damaged the mill. The mill is now a museum. "
)
FILLER = "Prices went up, wages stayed low, and many roads were closed until spring. " * 45


def context(text, sentence=RAIN, model="en-fast"):
    return coreftree.load(model)(text).chunks([sentence])[0].context


def test_a_chunk_gets_the_subject_of_its_text():
    assert context(MILL + RAIN) == "the Ostrand Mill"


def test_a_chunk_that_names_the_subject_does_not_get_it():
    assert context(MILL, MILL[: MILL.index(".") + 1]) == ""


def test_the_subject_follows_the_headings_and_does_not_repeat_the_title():
    assert context(f"# Guide\n\n{MILL}\n\n## Weather\n\n{RAIN}") == "Guide; Weather; the Ostrand Mill"
    assert context(f"# Ostrand Mill\n\n{MILL}{RAIN}") == "Ostrand Mill"


def test_a_name_that_comes_only_once_is_passed_over():
    assert context(f"Dear Anna,\n\n{MILL}{RAIN}") == "the Ostrand Mill"


@pytest.mark.parametrize(
    "text",
    [
        pytest.param(MILL[: MILL.index("Farmers")] + RAIN, id="seldom"),
        pytest.param(MILL + FILLER + RAIN, id="only at the start"),
        pytest.param(FILLER[:300] + MILL + RAIN, id="not in the opening"),
        pytest.param(f"Anna: {MILL}\nBen: {RAIN}\nAnna: Yes.\nBen: Good.", id="a conversation"),
    ],
)
def test_some_texts_have_no_subject(text):
    assert context(text) == ""


def test_a_surname_gives_way_to_the_full_name():
    text = "Kowal came late. Marta Kowal sat down. Kowal spoke. Kowal laughed. Kowal left. "
    assert context(text + RAIN, "Kowal left.") == "Marta Kowal"


def test_a_chinese_text_has_a_subject_that_no_spaces_set_apart():
    sentences = [
        "李明是一位医生。",
        "李明住在北京。",
        "大家都喜欢李明。",
        "李明每天跑步。",
        "李明有两个孩子。",
        "雨下了一周。",
    ]
    chunks = coreftree.load("zh")("".join(sentences)).chunks(sentences)
    assert [chunk.context for chunk in chunks] == [""] * 5 + ["李明"]
