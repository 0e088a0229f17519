"""Results as the text of a file or of the screen."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterable, Iterator

from coreftree import formats
from coreftree.presentation import html, terminal
from coreftree.systems.result import Result


def render_results(
    results: Iterable[Result], format: str, *, threshold: float | None, explain: bool, colour: bool
) -> Iterator[str]:
    """`format` is a file format or "terminal". Where it has no room for explanations, they go to stderr."""
    if format == "html":
        return html.render_page(result._view() for result in results)
    if format == "terminal":
        return _screen(results, explain, colour)
    if format == "json" and explain:
        return map(_explained_record, results)
    if explain:
        results = map(_explain_aside, results)
    if format == "txt":
        return _rewritten(results, 0.5 if threshold is None else threshold)
    return formats.render((result.document for result in results), format, predicted=True)


def _explanations(result: Result) -> Iterator[str]:
    return (f"\n{result.explain(link.anaphor)}\n" for link in result.links)


def _screen(results: Iterable[Result], explain: bool, colour: bool) -> Iterator[str]:
    for number, result in enumerate(results):
        yield "\n" * bool(number) + terminal.render(result.document, colour=colour).rstrip("\n") + "\n"
        if explain:
            yield from _explanations(result)


def _explained_record(result: Result) -> str:
    explanations = [result.explain(link.anaphor).to_dict() for link in result.links]
    return json.dumps({**result.to_dict(), "explanations": explanations}, ensure_ascii=False) + "\n"


def _explain_aside(result: Result) -> Result:
    sys.stderr.writelines(_explanations(result))
    return result


def _rewritten(results: Iterable[Result], threshold: float) -> Iterator[str]:
    """A text stays as it was to its last character. A corpus gives each document a line."""
    ended = True
    for result in results:
        text = str(result.rewrite(threshold=threshold))
        if formats.format_of(result.document) != "txt":
            text += "\n"
        yield text if ended else "\n" + text
        ended = text.endswith("\n")
