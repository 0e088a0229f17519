"""PDF and DOCX, and the limits on what is unpacked."""

import gzip
import pickle
import zipfile

import pytest

from coreftree import CoreftreeError, CoreftreeWarning, read
from coreftree.formats.reading import cut_files, find_files
from coreftree.formats.source import InputFile


def blocks(path):
    structure = read(path)[0].structure
    return [(structure.prose_between(block.start, block.end), block.kind) for block in structure.blocks]


@pytest.fixture
def pdf(tmp_path):
    pytest.importorskip("pypdfium2")
    canvases = pytest.importorskip("reportlab.pdfgen.canvas")

    def save(*pages, name="a.pdf"):
        canvas = canvases.Canvas(str(tmp_path / name))
        for page in pages:
            for height, size, text in page:
                canvas.setFont("Helvetica", size)
                canvas.drawString(72, height, text)
            canvas.showPage()
        canvas.save()
        return tmp_path / name

    return save


def test_a_pdf_has_its_headings_and_paragraphs_without_its_furniture(pdf):
    first = [
        (800, 9, "Harbour News"), (40, 9, "1"), (760, 18, "Rye and ferries"),
        (742, 11, "The shop by the quay belongs to Greta Lind-"),
        (728, 11, "qvist, who opened it in the spring."),
        (704, 11, "Her brother kept the books and drove the"),
    ]  # fmt: skip
    second = [(800, 9, "Harbour News"), (760, 11, "van along the coast."), (40, 9, "2")]
    assert blocks(pdf(first, second)) == [
        ("Rye and ferries", "heading"),
        ("The shop by the quay belongs to Greta Lindqvist, who opened it in the spring.", "paragraph"),
        ("Her brother kept the books and drove the van along the coast.", "paragraph"),
    ]


def test_a_heading_in_large_type_is_no_running_header(pdf):
    body = [(742, 11, "Greta opened the shop by the quay in the spring."), (728, 11, "She sold rye bread.")]
    pages = [[(800, 9, "Harbour News"), (760, 16, f"Sales in week {n}"), *body[n % 2 :]] for n in (1, 2, 3)]
    pages = [[*page, (714, 11, f"It rained {word}.")] for page, word in zip(pages, "abc", strict=True)]
    headings = [prose for prose, kind in blocks(pdf(*pages)) if kind == "heading"]
    assert headings == [f"Sales in week {n}" for n in (1, 2, 3)]


def test_a_scan_is_said_to_have_no_text(pdf):
    with pytest.raises(CoreftreeError, match=r"no text.*scan"):
        read(pdf([]))
    with pytest.warns(CoreftreeWarning, match="may be scans: 2"):
        read(pdf([(700, 11, "Greta left.")], []))


def test_a_word_file_has_its_paragraphs_cells_and_speakers(tmp_path):
    document = pytest.importorskip("docx").Document()
    document.add_heading("Minutes")
    document.add_paragraph("Greta: ").add_run("I left.").bold = True
    document.add_paragraph("Nils: Did you?")
    for cell, text in zip(document.add_table(1, 2).rows[0].cells, ["Rye", "Wheat"], strict=True):
        cell.text = text
    document.save(tmp_path / "a.docx")
    [found] = read(tmp_path / "a.docx")
    assert found.text == "Minutes\n\nGreta: I left.\n\nNils: Did you?\n\nRye\n\nWheat\n"
    assert [kind for _, kind in blocks(tmp_path / "a.docx")] == [
        "heading",
        "paragraph",
        "paragraph",
        "cell",
        "cell",
    ]
    assert [turn.speaker for turn in found.structure.turns] == ["Greta", "Nils"]


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


@pytest.mark.parametrize(
    ("paragraphs", "expected"),
    [
        ([run("Greta") + "<w:r><w:ptab/></w:r>" + run("Nils")], "Greta\tNils"),
        (
            [f"<w:r><w:ruby><w:rt>{run('kan')}</w:rt><w:rubyBase>{run('漢')}</w:rubyBase></w:ruby></w:r>"],
            "漢",
        ),
        ([run("Nils ", "<w:vanish/>") + run("Greta", '<w:vanish w:val="0"/>')], "Greta"),
        ([run("Nils ", '<w:rStyle w:val="Aside"/>') + run("Greta")], "Greta"),
        (['<w:pPr><w:pStyle w:val="Secret"/></w:pPr>' + run("Nils"), run("Greta")], "Greta"),
        (["<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>" + run(w) for w in ("Gre", "ta ", "left")], "Greta left"),
    ],
)
def test_a_word_file_is_read_as_word_shows_it(tmp_path, paragraphs, expected):
    docx = pytest.importorskip("docx")
    document = docx.Document()
    document.styles.add_style("Secret", 1).font.hidden = True
    document.styles.add_style("Unseen", 2).font.hidden = True
    document.styles.add_style("Aside", 2).base_style = document.styles["Unseen"]
    for content in paragraphs:
        paragraph = docx.oxml.parse_xml(f"<w:p {docx.oxml.ns.nsdecls('w')}>{content}</w:p>")
        document.element.body[-1].addprevious(paragraph)
    document.save(tmp_path / "a.docx")
    assert read(tmp_path / "a.docx")[0].text == f"{expected}\n"


@pytest.mark.parametrize(
    ("name", "library"), [("a.pdf", "pypdfium2"), ("a.docx", "docx"), ("a.xlsx", "openpyxl")]
)
def test_a_damaged_file_gets_one_message(refused, tmp_path, name, library):
    pytest.importorskip(library)
    (tmp_path / name).write_bytes(b"PK\x03\x04 cut off")
    assert "cannot read this as" in refused("resolve", tmp_path / name)


@pytest.mark.parametrize(("name", "library"), [("a.docx", "docx"), ("a.xlsx", "openpyxl")])
def test_a_file_that_unpacks_to_far_more_is_refused(tmp_path, name, library):
    pytest.importorskip(library)
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(21_000_000))
    with pytest.raises(CoreftreeError, match="unpacks to 21 MB"):
        read(tmp_path / name)


@pytest.mark.parametrize("name", ["a.txt.gz", "a.conll.gz"])
def test_endless_blank_lines_are_refused_without_reading_them_all(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(b"\n" * 1_000_000) * 3000)
    with pytest.raises(CoreftreeError, match="white space in a row"):
        read(tmp_path / name)


def test_workers_get_a_pdf_without_its_file(pdf, tmp_path):
    for name in ("a.pdf", "b.pdf"):
        pdf([(700, 11, "Greta Berg left. She was tired.")], name=name)
    files = find_files(tmp_path, InputFile(""), format=None, annotation="gold")
    sent = pickle.dumps(list(cut_files(files, None, allow_empty=False)))
    for name in ("a.pdf", "b.pdf"):
        (tmp_path / name).unlink()
    assert [unread.document().text for unread in pickle.loads(sent)] == [
        "Greta Berg left. She was tired.\n"
    ] * 2
