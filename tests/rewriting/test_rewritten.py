"""Rewriting on the front end's own parses."""

import pytest

import coreftree


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Anna is late. She's lost her way, and Tom is looking for her.", "Anna has lost her way"),
        ("Maria opened the door. Tom thanked her and took her coat.", "thanked Maria and took Maria's coat"),
        ("The workers went on strike. Their wages had fallen.", "The workers' wages had fallen"),
        ("Mayor Elena Varga spoke first. She was brief.", "Elena Varga spoke first. Elena Varga was brief"),
        ("Captain Ida Rooke and surgeon Tom Ames landed. They rested.", ". Ida Rooke and Tom Ames rested"),
        ("Mr. Hale grunted. He was tired.", "Mr. Hale was tired"),
        ("Priya Nair, who works at night, slept late. She missed the bus.", "late. Priya Nair missed"),
        ("Tom hurt himself, and we told him to rest.", "Tom hurt himself, and we told Tom to rest"),
        ("Tom wrote `he = 1` and then he left.", "`he = 1` and then Tom left"),
    ],
)
def test_rewritten_text(text, expected):
    # These test the wording. The linear model draws each of their links.
    assert expected in coreftree.load("en-fast")(text).rewrite()


def test_a_name_reaches_a_pronoun_by_sure_links_only(en):
    result = en("Tom met Paul. He was tired, and he said that he would sleep.")
    first = result.links[0].anaphor
    assert first.start not in [edit.start for edit in result.rewrite(threshold=first.confidence + 1e-4).edits]
    assert first.start in [edit.start for edit in result.rewrite(threshold=first.confidence).edits]
