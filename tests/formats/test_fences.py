"""Data inside a Markdown code fence is refused, and text that only has one is read."""

import pytest

from coreftree import CoreftreeError, read

CSV = "id,text\n1,Anna left the room.\n"
WEBANNO = "#FORMAT=WebAnno TSV 3.3\n\n\n#Text=Anna\n1-1\t0-4\tAnna\n"


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.csv", CSV),
        ("a.csv", "text\nAnna left the room.\n"),
        ("a.tsv", CSV.replace(",", "\t")),
        ("a.tsv", WEBANNO),
        ("a.jsonl", '{"text": "Anna left."}\n'),
        ("a.conll", "#begin document (a); part 000\nAnna (1)\n#end document\n"),
    ],
)
@pytest.mark.parametrize(
    ("form", "line"),
    [("```\n{}```", 1), ("~~~ csv\r\n{}~~~\r\n", 1), ("Here it is:\n\n```tsv\n{}```\nBye\n", 3)],
)
def test_fenced_data_is_refused(saved, name, data, form, line):
    with pytest.raises(CoreftreeError, match=f"line {line}: this line is a Markdown code fence"):
        read(saved(form.format(data), name))


@pytest.mark.parametrize(
    ("name", "content", "line"), [("a", f"```\n{WEBANNO}```\n", 1), ("a.csv", f"{CSV}```\n", 3)]
)
def test_a_fence_without_an_extension_or_without_its_start(saved, name, content, line):
    with pytest.raises(CoreftreeError, match=f"line {line}: this line is a Markdown code fence"):
        read(saved(content, name))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.md", f"```\n{WEBANNO}```\n"),
        ("a.txt", f"```\n{WEBANNO}```\nIt is a sample."),
        ("a.txt", "```\nls\n```"),
    ],
)
def test_prose_may_have_a_fence(saved, name, text):
    assert [document.text for document in read(saved(text, name))] == [text]


def test_a_cell_may_have_a_fence(saved):
    text = "```sh\nls\n```\nIt lists files."
    assert [document.text for document in read(saved(f'text\n"{text}"\n', "a.csv"))] == [text]
