"""Whether an article gets the same edits in every form, and what reading each form costs.

    python benchmarks/documents.py ARTICLES [--model NAME] [--paragraphs N] [--differences]

ARTICLES is SQuAD's JSON, or JSON lines with a "text" whose paragraphs are on lines of their own. Each
article is rendered with a title, and with links and emphasis on its names. An edit counts as the same if it
replaces the same word of the article by the same words. Needs the `documents` extra, reportlab and pyphen.
"""

from __future__ import annotations

import argparse
import csv
import gzip
import html
import io
import json
import re
import tempfile
import time
from bisect import bisect_left
from collections.abc import Callable, Iterator
from email.message import EmailMessage
from itertools import cycle, islice
from pathlib import Path
from typing import NamedTuple

import docx
import openpyxl
import pyphen
from rapidfuzz.distance import Indel
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.platypus import Paragraph, SimpleDocTemplate

import coreftree
from coreftree.layout import read_layout

FONT = "DejaVuSerif.ttf"
COLUMNS, PAGE_LINES = 66, 40
NAME = re.compile(r"(?<!\S)([A-Z][a-z]+(?: [A-Z][a-z]+)*)(?![\w-])")
HYPHENATOR = pyphen.Pyphen(lang="en_US")


class Article(NamedTuple):
    title: str
    paragraphs: list[str]


def articles_of(path: str, paragraphs: int) -> list[Article]:
    with gzip.open(path, "rt") if path.endswith(".gz") else Path(path).open() as file:
        if ".jsonl" in path:
            texts = [(f"Article {n}", json.loads(line)["text"].split("\n")) for n, line in enumerate(file, 1)]
        else:
            data = json.load(file)["data"]
            texts = [(a["title"].replace("_", " "), [p["context"] for p in a["paragraphs"]]) for a in data]
    return [
        Article(title, [" ".join(p.split()) for p in text if p.strip()][:paragraphs]) for title, text in texts
    ]


def marked(paragraph: str, escape: Callable[[str], str], marks: Iterator[str]) -> str:
    parts = NAME.split(paragraph)
    return "".join(
        next(marks).format(part, part.replace(" ", "_")) if index % 2 else escape(part)
        for index, part in enumerate(parts)
    )


def as_text(article: Article) -> str:
    return "\n\n".join([article.title, *article.paragraphs]) + "\n"


def as_html(article: Article) -> str:
    marks = cycle(['<a href="/wiki/{1}" title="{0}">{0}</a>', "<b>{0}</b>", "{0}", "<em>{0}</em>"])
    body = "".join(f"<p>{marked(paragraph, html.escape, marks)}</p>\n" for paragraph in article.paragraphs)
    title = html.escape(article.title)
    head = f"<head><title>{title}</title><style>p {{ margin: 0 }}</style><script>var it = 1;</script></head>"
    return f"<!DOCTYPE html>\n<html>{head}\n<body>\n<h1>{title}</h1>\n{body}</body></html>\n"


def as_markdown(article: Article) -> str:
    def escape(text: str) -> str:
        return re.sub(r"[\\`*_\[\]<>#~]", r"\\\g<0>", text)

    marks = cycle(["[{0}](https://example.org/wiki/{1})", "**{0}**", "{0}", "*{0}*"])
    body = "\n\n".join(marked(paragraph, escape, marks) for paragraph in article.paragraphs)
    return f"---\nlayout: article\n---\n\n# {escape(article.title)}\n\n{body}\n"


def wrapped(paragraph: str) -> Iterator[str]:
    line = ""
    for word in paragraph.split():
        while len(line) + len(word) > COLUMNS:
            cuts = [cut for cut in HYPHENATOR.positions(word) if word[cut - 2 : cut + 2].isalpha()]
            cut = max((cut for cut in cuts if len(line) + cut < COLUMNS), default=0)
            if not cut and not line:
                break
            yield line + word[:cut] + "-" if cut else line.rstrip()
            line, word = "", word[cut:]
        line += word + " "
    yield line.rstrip()


def as_wrapped(article: Article) -> str:
    return "\n\n".join("\n".join(wrapped(text)) for text in [article.title, *article.paragraphs]) + "\n"


def as_paged(article: Article) -> str:
    """With a running header and a page number, and no form feed to give the pages away."""
    lines = as_wrapped(article).splitlines()
    pages = ["\n".join(lines[start : start + PAGE_LINES]) for start in range(0, len(lines), PAGE_LINES)]
    return "The Monthly Reader\n\n".join(f"{page}\n\n{number}\n" for number, page in enumerate(pages, 1))


def as_docx(article: Article) -> bytes:
    document, file = docx.Document(), io.BytesIO()
    document.add_heading(article.title)
    for text in article.paragraphs:
        paragraph = document.add_paragraph()
        for index, part in enumerate(NAME.split(text)):
            paragraph.add_run(part).bold = bool(index % 2)
    document.save(file)
    return file.getvalue()


def as_pdf(article: Article) -> bytes:
    def furniture(canvas, _):
        canvas.drawString(72, 800, "The Monthly Reader")
        canvas.drawString(290, 40, str(canvas.getPageNumber()))

    body = ParagraphStyle(
        "body", fontName=FONT, fontSize=11, leading=14, spaceAfter=7, hyphenationLang="en_US"
    )
    title = ParagraphStyle("title", body, fontSize=18, leading=22)
    story = [Paragraph(html.escape(text), body) for text in article.paragraphs]
    file = io.BytesIO()
    SimpleDocTemplate(file, leftMargin=110, rightMargin=110).build(
        [Paragraph(html.escape(article.title), title), *story], onFirstPage=furniture, onLaterPages=furniture
    )
    return file.getvalue()


def as_mail(article: Article) -> bytes:
    message = EmailMessage()
    message["From"] = "Ana Berg <ana@example.org>"
    message.set_content(as_text(article), cte="quoted-printable")
    return message.as_bytes()


def as_subtitles(article: Article) -> str:
    lines = re.findall(r"\S.{0,60}(?!\S)|\S+", " ".join(article.paragraphs))
    return "WEBVTT\n\n" + "".join(f"00:01.000 --> 00:02.000\n{html.escape(line)}\n\n" for line in lines)


def as_csv(article: Article) -> str:
    file = io.StringIO()
    csv.writer(file).writerows([("id", "text"), *enumerate(article.paragraphs)])
    return file.getvalue()


def as_xlsx(article: Article) -> bytes:
    book, file = openpyxl.Workbook(), io.BytesIO()
    for row in [("id", "text"), *enumerate(article.paragraphs)]:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


FORMS = {
    "HTML": (".html", as_html),
    "Markdown": (".md", as_markdown),
    "hyphenated text": (".txt", as_wrapped),
    "the same, in pages": (".txt", as_paged),
    "DOCX": (".docx", as_docx),
    "PDF": (".pdf", as_pdf),
}
TIMED_ONLY = {
    "e-mail": (".eml", as_mail),
    "WebVTT": (".vtt", as_subtitles),
    "CSV": (".csv", as_csv),
    "XLSX": (".xlsx", as_xlsx),
}


def saved(content: str | bytes, path: Path) -> Path:
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def edits_of(result: coreftree.Result, clean: coreftree.Document) -> set[tuple[int, str]]:
    """Each replaced pronoun, as the clean text's token and the name. The change of its verb is left out."""
    document = result.document
    blocks = Indel.opcodes(document.words, clean.words).as_matching_blocks()
    same = {a + step: b + step for a, b, size in blocks for step in range(size)}
    edits = set()
    for edit in result.rewrite().edits:
        token = bisect_left(document.starts, edit.start)
        if document.upos[token] in ("PRON", "DET"):
            name = re.sub(r"\\(.)", r"\1", html.unescape(edit.replacement)).split()
            verbs = len(re.sub(r"-\s+", "", edit.original).split()) - 1
            edits.add((same.get(token, -1 - token), " ".join(name[: len(name) - verbs])))
    return edits


def seconds_to_read(path: Path) -> float:
    """The least of three. Plain text gets its structure in the front end, so that is counted here."""
    times = []
    for _ in range(3):
        began = time.process_time()
        for document in coreftree.read(path):
            document.structure or read_layout(document.text)
        times.append(time.process_time() - began)
    return min(times)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("articles")
    parser.add_argument("--model", default="en")
    parser.add_argument("--count", type=int, help="of articles")
    parser.add_argument("--paragraphs", type=int, default=12, help="of each article")
    parser.add_argument("--differences", action="store_true", help="list the edits that differ")
    options = parser.parse_args()
    pdfmetrics.registerFont(ttfonts.TTFont(FONT, FONT))
    articles = articles_of(options.articles, options.paragraphs)[: options.count]
    resolver = coreftree.load(options.model)
    resolver("Anna left. She slept.").rewrite()
    began = time.process_time()
    clean = list(resolver.pipe(map(as_text, articles)))
    per_character = (time.process_time() - began) / sum(len(result.text) for result in clean)
    wanted = {(n, *edit) for n, result in enumerate(clean) for edit in edits_of(result, result.document)}
    tokens = sum(len(result.document.words) for result in clean)
    print(f"{len(articles)} articles, {tokens:,} tokens, {len(wanted):,} edits in the clean text")

    # Reading is timed on a text of 100 paragraphs, and on one that is eight times as long.
    paragraphs = [paragraph for article in articles for paragraph in article.paragraphs]
    short, long = (Article("Title", list(islice(cycle(paragraphs), count))) for count in (100, 800))
    print(f"{'form':20}{'edit F1':>8}{'reading/resolving':>19}{'the same, 8x long':>19}")
    with tempfile.TemporaryDirectory() as folder:
        for name, (extension, render) in (FORMS | TIMED_ONLY).items():
            path, f1 = Path(folder, f"article{extension}"), ""
            if name in FORMS:
                found = set()
                for number, article in enumerate(articles):
                    result = resolver(coreftree.read(saved(render(article), path))[0])
                    found |= {(number, *edit) for edit in edits_of(result, clean[number].document)}
                f1 = f"{200 * len(found & wanted) / (len(found) + len(wanted)):.1f}"
                for edit in sorted(found ^ wanted) if options.differences else ():
                    print("  ", "gained" if edit in found else "lost", *edit)
            shares = [
                seconds_to_read(saved(render(text), path)) / (per_character * len(as_text(text)))
                for text in (short, long)
            ]
            print(f"{name:20}{f1:>8}{shares[0]:19.1%}{shares[1]:19.1%}", flush=True)


if __name__ == "__main__":
    main()
