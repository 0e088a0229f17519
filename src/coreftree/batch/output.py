"""Results as the text of a file or of the screen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from coreftree import formats
from coreftree.batch.copies import copy_line
from coreftree.batch.options import JobOptions, has_records
from coreftree.document import Document
from coreftree.formats import FORMATS
from coreftree.formats.conllu.writer import gap_after
from coreftree.formats.documents.html import prose_of_page
from coreftree.formats.losses import Losses
from coreftree.formats.writing import is_packed, line_for
from coreftree.resolver.internals import view_of
from coreftree.resolver.result import Result
from coreftree.rewriting.chunks import Chunk
from coreftree.rewriting.rewritten import Rewritten
from coreftree.views import html, terminal

_BOUNDARIES = "the boundaries of documents with several lines: --to json --rewrite keeps them, and their ids"


class OutputPart(NamedTuple):
    """The text of some consecutive documents, with what it takes to join it to the parts around it."""

    text: str
    opening: str = ""
    """Goes before it, if it is the first."""
    gap: str = ""
    """Goes after it, if another follows."""
    entities: int = 0
    """How many CorefUD entity numbers it uses up."""
    aside: str = ""
    """The explanations, where the format has no room for them."""
    held: Sequence[Any] = ()
    """In place of the text, the documents that wait for their pseudonyms."""


def render_part(results: Sequence[Result], options: JobOptions, paths: Sequence[str]) -> OutputPart:
    """`paths` are the files that the results came from."""
    format = options.format
    if format == "html":
        opening, *sections, _ = html.render_page(map(view_of, results))
        return OutputPart("".join(sections), opening)
    if format == "terminal":
        return OutputPart("".join(_screen(results, options)), gap="\n")
    if has_records(format):
        return OutputPart(
            "".join(line_for(format, each.document, record_of(each, options)) for each in results)
        )
    aside = "".join(line for result in results for line in _explanations(result)) if options.explain else ""
    if options.copies:
        pairs = zip(results, paths, strict=True)
        text = "".join(
            copy_of(result.document, rewritten_text(result, options), path) for result, path in pairs
        )
    elif format == "txt":
        text = "".join(joined_texts((result.document, rewritten_text(result, options)) for result in results))
    elif is_packed(format):
        text = "".join(line_for(format, result.document, {}) for result in results)
    else:
        text = "".join(formats.render((result.document for result in results), format, predicted=True))
    if format == "conllu":
        entities = sum(len(result.chains) for result in results)
        return OutputPart(text, gap=gap_after(text) if text else "", entities=entities, aside=aside)
    return OutputPart(text, gap="" if not text or text.endswith("\n") else "\n", aside=aside)


def closing(format: str) -> str:
    """What follows the last part."""
    return list(html.render_page([]))[-1] if format == "html" else ""


def _explanations(result: Result) -> Iterator[str]:
    return (f"\n{result.explain(link.anaphor)}\n" for link in result.links)


def _screen(results: Iterable[Result], options: JobOptions) -> Iterator[str]:
    for number, result in enumerate(results):
        yield (
            "\n" * bool(number) + terminal.render(result.document, colour=options.colour).rstrip("\n") + "\n"
        )
        if options.entities:
            yield "\n" + terminal.entity_lines(result.entities)
        if options.explain:
            yield from _explanations(result)


def record_of(result: Result, options: JobOptions) -> dict[str, Any]:
    fields = result.to_dict()
    if isinstance(meta := fields.get("meta"), dict) and "predicted_clusters" in meta:
        del meta["predicted_clusters"]  # They are an earlier run's.
        if not meta:
            del fields["meta"]
    if options.rewrites or FORMATS[options.format].kind == "table":
        rewritten = rewritten_text(result, options)
        fields["rewritten"] = str(rewritten)
        if options.rewrites:
            fields["edits"] = [edit._asdict() for edit in rewritten.edits]
    if options.entities:
        fields["entities"] = [entity.to_dict() for entity in result.entities]
    if options.quotes:
        fields["quotes"] = [quote.to_dict() for quote in result.quotes]
    if options.chunk_size:
        fields["chunks"] = [chunk.to_dict() for chunk in _chunks(result, options)]
    if options.explain:
        fields["explanations"] = [result.explain(link.anaphor).to_dict() for link in result.links]
    return fields


def rewritten_text(result: Result, options: JobOptions) -> Rewritten:
    # A record has its chunks in a field of their own. Bare text has only this way to show them.
    by_chunk = options.chunk_size and options.format == "txt"
    chunks = [(chunk.start, chunk.end) for chunk in _chunks(result, options)] if by_chunk else None
    return result.rewrite(
        threshold=_threshold(options),
        mentions=options.mentions or "pronouns",
        speakers=options.speakers,
        chunks=chunks,
    )


def _chunks(result: Result, options: JobOptions) -> list[Chunk]:
    return result.chunks(
        size=options.chunk_size, threshold=_threshold(options), mentions=options.mentions or "all"
    )


def _threshold(options: JobOptions) -> float:
    return 0.5 if options.threshold is None else options.threshold


def copy_of(document: Document, text: str, path: str) -> str:
    format = formats.format_of(document)
    if format == "eml" and (structure := document.own_structure) and structure.markup == "html":
        text = prose_of_page(text)[0].prose  # The copy is a .txt file, in which tags would be clutter.
    return copy_line(path, format, text)


def joined_texts(texts: Iterable[tuple[Document, str]]) -> Iterator[str]:
    """A file of prose stays as it was to its last character. Any other gives each document a line."""
    ended, losses = True, Losses("txt")
    for document, text in texts:
        if FORMATS[formats.format_of(document)].kind != "prose":
            losses.add(_BOUNDARIES, document, "\n" in text)
            text += "\n"
        yield text if ended else "\n" + text
        ended = not text or text.endswith("\n")
    losses.report()
