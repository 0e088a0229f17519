"""Results as the text of a file or of the screen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from coreftree import formats
from coreftree.formats.conllu.writer import gap_after
from coreftree.formats.json.records import dumps
from coreftree.resolver.result import Result
from coreftree.views import html, terminal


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


def render_part(
    results: Sequence[Result], format: str, *, threshold: float | None, explain: bool, colour: bool
) -> OutputPart:
    """`format` is a text format or "terminal"."""
    if format == "html":
        opening, *sections, _ = html.render_page(result._view() for result in results)
        return OutputPart("".join(sections), opening)
    if format == "terminal":
        return OutputPart("".join(_screen(results, explain, colour)), gap="\n")
    if format == "json" and explain:
        return OutputPart("".join(map(_explained_record, results)))
    aside = "".join(line for result in results for line in _explanations(result)) if explain else ""
    if format == "txt":
        text = "".join(_rewritten(results, 0.5 if threshold is None else threshold))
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


def _screen(results: Iterable[Result], explain: bool, colour: bool) -> Iterator[str]:
    for number, result in enumerate(results):
        yield "\n" * bool(number) + terminal.render(result.document, colour=colour).rstrip("\n") + "\n"
        if explain:
            yield from _explanations(result)


def _explained_record(result: Result) -> str:
    explanations = [result.explain(link.anaphor).to_dict() for link in result.links]
    return dumps({**result.to_dict(), "explanations": explanations})


def _rewritten(results: Iterable[Result], threshold: float) -> Iterator[str]:
    """A text stays as it was to its last character. A corpus gives each document a line."""
    ended = True
    for result in results:
        text = str(result.rewrite(threshold=threshold))
        if formats.format_of(result.document) != "txt":
            text += "\n"
        yield text if ended else "\n" + text
        ended = not text or text.endswith("\n")
