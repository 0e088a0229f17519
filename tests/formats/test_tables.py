"""CSV, TSV and XLSX: one document a row, and the table back with results."""

import csv
import io
import json
from datetime import datetime

import pytest

from coreftree import CoreftreeError, CoreftreeWarning, read

STORY = 'Greta Berg left, and said "Go".\nShe was tired.'


@pytest.fixture
def table(tmp_path):
    def save(rows, name="in.csv", encoding="utf-8", **dialect):
        with (tmp_path / name).open("w", newline="", encoding=encoding) as file:
            csv.writer(file, **dialect).writerows(rows)
        return tmp_path / name

    return save


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"delimiter": ";", "encoding": "utf-8-sig"},
        {"name": "in.tsv", "delimiter": "\t", "encoding": "utf-16"},
    ],
)
def test_each_row_is_a_document_with_its_other_columns(table, options):
    path = table([["ID", "Text", "year"], ["a", STORY, "2024"], [], ["", "", "1999"]], **options)
    found = [(document.id, document.text, document.meta) for document in read(path)]
    assert found == [("a", STORY, {"year": "2024"}), ("in-2", "", {"year": "1999"})]


@pytest.mark.parametrize("column", ["text", "body"])
def test_a_title_above_the_header_is_skipped(table, column):
    path = table([["Notes, by year"], [], ["id", column], ["a", STORY]], delimiter=";")
    with pytest.warns(CoreftreeWarning, match="line 3: took this row for the header"):
        assert [document.text for document in read(path)] == [STORY]


@pytest.mark.parametrize(
    "content",
    [
        "review\n{0}\n{0}\n",
        "n|text\n1|{0}\n2|{0}\n",
        'n, text\n1, "{0}"\n2, "{0}"\n',
    ],
)
def test_one_column_bars_and_spaces_after_commas(tmp_path, content):
    (tmp_path / "in.csv").write_text(content.format(text := "Greta left; she was tired."))
    assert [document.text for document in read(tmp_path / "in.csv")] == [text, text]


@pytest.mark.parametrize("first", [[1, "Greta left early"], ["greta left and she was tired"]])
def test_a_table_without_a_header_does_not_lose_its_first_row(table, first):
    with pytest.raises(CoreftreeError, match="Add a header row"):
        read(table([first, first]))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_table_keeps_the_mark_that_excel_needs(cli, table, tmp_path, encoding):
    cli(
        "convert",
        table([["n", "text"], [1, "Zoë"]], encoding=encoding, delimiter="|"),
        "-o",
        tmp_path / "o.csv",
    )
    assert (tmp_path / "o.csv").read_bytes().startswith("n|text|chains".encode(encoding))


def test_a_tsv_without_quoting_keeps_its_quotation_marks(tmp_path):
    (tmp_path / "in.tsv").write_text('id\ttext\n1\t"Go," she said.\n2\tHe "left.\n')
    assert [document.text for document in read(tmp_path / "in.tsv")] == ['"Go," she said.', 'He "left.']


@pytest.mark.parametrize(
    "content", ['id,text\n1,"Well, go."\n', "id;text\n1;Well, go.\n", "text\nWell, go.\n"]
)
def test_a_tsv_without_tabs_has_the_separator_of_its_header(tmp_path, content):
    (tmp_path / "in.tsv").write_text(content)
    assert [document.text for document in read(tmp_path / "in.tsv")] == ["Well, go."]


def test_quoted_cells_of_a_tsv_may_stand_side_by_side(tmp_path):
    (tmp_path / "in.tsv").write_text('text\tcopy\tnote\n"Ann left.\n"\t"Ann left.\n"\t"a ""b"" c"\n')
    assert [document.text for document in read(tmp_path / "in.tsv")] == ["Ann left.\n"]


def test_the_text_column_is_chosen_or_asked_for(table, refused):
    assert read(table([["n", "body"], [1, STORY]]))[0].text == STORY
    path = table([["title", "body"], ["A long day", STORY]])
    assert "'title', 'body'" in refused("resolve", path)
    assert "no column 'words'" in refused("resolve", path, "--text-field", "words")
    assert read(path, text_field="body")[0].meta == {"title": "A long day"}
    with pytest.raises(CoreftreeError, match="holds a sentence"):
        read(table([["Greta Berg left the shop."], ["She was very tired."]]))


def test_a_bad_row_is_named_and_the_rest_go_on(cli, tmp_path):
    (tmp_path / "in.csv").write_text('id,text\n1,One, two\n2,Fine.\n3,"Never closed\n4,Lost?\n')
    status, out, err = cli("resolve", tmp_path / "in.csv")
    assert (status, [json.loads(line)["id"] for line in out.splitlines()]) == (1, ["2"])
    assert "line 2: this row has 3 cells" in err and "line 4: cannot read this row or any after it" in err


def test_a_cell_past_the_limit_is_not_blamed_on_quoting(table):
    with pytest.raises(CoreftreeError, match=r"line 2: .*20,000,000 characters\. Split its text"):
        read(table([["id", "text"], [1, "a" * 20_000_010]]))


@pytest.mark.parametrize("delimiter", ",;|\t")
@pytest.mark.parametrize("text", ["It's 'hers', she said; it's not.", "Greta, Nils, Ida | Bo", "3,5"])
def test_the_separator_is_found_whatever_the_texts_hold(table, delimiter, text):
    path = table([["price, net", "text"], ["1,5", text], ["2,5", text]], delimiter=delimiter)
    assert [document.text for document in read(path)] == [text, text]


def test_the_table_comes_back_with_results_and_no_formula_of_ours(cli, table, tmp_path):
    rows = [["n", "chains", "body", "n"], ["-1", "=A1", STORY, "x"], ["2", "", "=Greta left early.", ""]]
    assert (
        cli("resolve", table(rows, delimiter=";"), "--text-field", "body", "-o", tmp_path / "out.csv").status
        == 0
    )
    with (tmp_path / "out.csv").open(newline="") as file:
        back = list(csv.reader(file, delimiter=";"))
    assert [row[:4] for row in back] == rows
    assert back[0][4:] == ["rewritten", "coreftree_chains"]
    assert back[1][4] == STORY.replace("She", "Greta Berg") and json.loads(back[1][5])
    assert back[2][4] == "'=Greta left early."


def test_records_become_a_table_with_all_their_fields(cli, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"id": 1, "text": "@Ida"}\n{"id": 2, "text": "Hi", "tags": ["a"]}\n')
    rows = list(csv.reader(io.StringIO(cli("convert", tmp_path / "in.jsonl", "--to", "csv").out)))
    assert rows == [["id", "text", "tags", "chains"], ["1", "'@Ida", "", "[]"], ["2", "Hi", '["a"]', "[]"]]


def test_a_workbook_comes_back_with_its_types_and_no_formula(cli, refused, tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    for row in [["id", "when", "text"], [7, datetime(2024, 5, 1), "=Greta left."]]:
        book.active.append(row)
    book.active["C2"].data_type = "s"
    book.create_sheet("Notes").append(["x"])
    book.save(tmp_path / "in.xlsx")
    outcome = cli("resolve", tmp_path / "in.xlsx", "-o", tmp_path / "out.xlsx")
    assert outcome.status == 0 and "skipped 'Notes'" in outcome.err
    row = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]
    assert [cell.value for cell in row[:4]] == [7, datetime(2024, 5, 1), "=Greta left.", "=Greta left."]
    assert "f" not in [cell.data_type for cell in row]

    (tmp_path / "long.txt").write_text("x" * 40_000)
    assert "XLSX holds 32,767" in refused("convert", tmp_path / "long.txt", "-o", tmp_path / "long.xlsx")
    assert not (tmp_path / "long.xlsx").exists()


def test_a_hidden_sheet_gives_way_to_the_one_that_the_user_sees(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for sheet, text in ((book.active, "Hidden."), (book.create_sheet("Notes"), "Shown.")):
        sheet.append(["text"])
        sheet.append([text])
    book.worksheets[0].sheet_state, book.active = "hidden", 1
    book.save(tmp_path / "a.xlsx")
    with pytest.warns(CoreftreeWarning, match="read the sheet 'Notes'"):
        assert read(tmp_path / "a.xlsx")[0].text == "Shown."


def sheets_of(path):
    return {sheet.title: list(sheet.values) for sheet in pytest.importorskip("openpyxl").load_workbook(path)}


@pytest.mark.parametrize("column", ["text", "body"])
def test_each_visible_sheet_with_the_text_column_is_read_and_kept_apart(cli, tmp_path, column):
    book = pytest.importorskip("openpyxl").Workbook()
    sheets = {
        "Totals": [["year", "sum"], [2024, 7]],
        "May": [["n", column], [1, "Greta left early."]],
        "Old": [[column], ["Bo was here."]],
        "June": [[column.title(), "by"], ["Nils came late.", "Ida"]],
    }
    for title, rows in sheets.items():
        book.create_sheet(title).sheet_state = "hidden" if title == "Old" else "visible"
        for row in rows:
            book[title].append(row)
    book.save(path := tmp_path / "in.xlsx")
    with pytest.warns(CoreftreeWarning, match="read the sheets 'May', 'June', and skipped 'Totals', 'Old'"):
        found = [(document.id, document.meta) for document in read(path)]
    assert found == [("in", {"n": 1, "sheet": "May"}), ("in-2", {"by": "Ida", "sheet": "June"})]
    cli("convert", path, "-o", tmp_path / "out.xlsx")
    assert sheets_of(tmp_path / "out.xlsx") == {
        title: [(*sheets[title][0], "chains"), (*sheets[title][1], "[]")] for title in ("May", "June")
    }
    rows = csv.DictReader(io.StringIO(cli("convert", path, "--to", "csv").out))
    assert [row["sheet"] for row in rows] == ["May", "June"]


def test_a_number_that_a_spreadsheet_would_round_is_written_as_text(cli, tmp_path):
    pytest.importorskip("openpyxl")
    fields = {"text": "Hi", "key": 1234567890123456789, "n": 123456789012345, "x": 0.5, "ok": True}
    (tmp_path / "in.jsonl").write_text(json.dumps(fields))
    cli("convert", tmp_path / "in.jsonl", "-o", tmp_path / "out.xlsx")
    assert sheets_of(tmp_path / "out.xlsx")["Sheet1"][1][2:6] == (
        "1234567890123456789",
        123456789012345,
        0.5,
        True,
    )


def test_a_result_that_overfills_its_cell_goes_on_in_the_next(cli, table, tmp_path):
    pytest.importorskip("openpyxl")
    path = table([["text"], ["She says she sold her van. " * 250], ["Hi."]])
    outcome = cli("resolve", path, "-o", tmp_path / "out.xlsx")
    assert outcome.status == 0 and "chains_2" in outcome.err
    header, long, short = sheets_of(tmp_path / "out.xlsx")["Sheet1"]
    assert header[:4] == ("text", "rewritten", "chains", "chains_2") and short[2:4] == ("[]", None)
    assert sum(len(chain["mentions"]) for chain in json.loads("".join(long[2:]))) > 500


def test_a_record_that_no_row_can_hold_is_skipped_alone(cli, refused, tmp_path):
    pytest.importorskip("openpyxl")

    def save(*metas):
        (tmp_path / "in.jsonl").write_text("".join(json.dumps({"text": "Hi", **m}) + "\n" for m in metas))
        return tmp_path / "in.jsonl"

    wide = [{f"{letter}{n}": n for n in range(9_000)} for letter in "ab"]
    outcome = cli(
        "resolve", save(wide[0] | wide[1], {"note": "😀" * 20_000}, {}), "-o", tmp_path / "out.xlsx"
    )
    assert outcome.status == 1 and "XLSX holds 16,384" in outcome.err and "XLSX holds 32,767" in outcome.err
    assert [row[0] for row in sheets_of(tmp_path / "out.xlsx")["Sheet1"]] == ["id", "in-3"]
    assert "16,384 columns" in refused("convert", save(*wide), "-o", tmp_path / "wide.xlsx")
    assert not (tmp_path / "wide.xlsx").exists()
