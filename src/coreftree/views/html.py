"""One self-contained HTML page of resolved documents, or a fragment of it for a notebook."""

from __future__ import annotations

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from html import escape
from importlib.resources import files
from itertools import accumulate, chain
from typing import Any

from coreftree.document import Document, Link, Mention
from coreftree.document.excerpts import excerpt, inert
from coreftree.document.explanation import Explanation, Option
from coreftree.document.prose import ProseView
from coreftree.entities.entity import Entity, Quote
from coreftree.surface.words import TYPES
from coreftree.views.display import Bracket, brackets, counted

MAX_EXPLAINED = 5_000
"""Mentions of one document. Explanations would make up most of a book's page, and most of its cost."""
_LISTED_ENTITIES = 500
_COLOURS = 10
_DEEPEST = 12
"""Mentions nested deeper than this are marked at their start only: browsers flatten deep trees."""
_BLOCK = 2_000
"""Characters after which a paragraph ends at its next line break, so that a browser can lay out lazily."""
_JOINED = re.compile("[\u0620-\u065f\u0670-\u06d3]{2}")
"""Two signs of one word in Arabic script, which padding between them would tear apart."""


@dataclass(frozen=True, slots=True)
class View:
    """A resolved document, with the links and explanations that a click should show."""

    document: Document
    links: Sequence[Link] = ()
    explain: Callable[[Mention], Explanation] | None = None
    entities: Sequence[Entity] = ()
    quotes: Sequence[Quote] = ()


def render_page(views: Iterable[View]) -> Iterator[str]:
    """The pieces of a page, made as the views arrive. It loads nothing from elsewhere."""
    remaining = iter(views)
    first = next(remaining, None)
    title = f"{_text(first.document.name)} · coreftree" if first else "coreftree"
    yield (
        '<!DOCTYPE html>\n<html>\n<head>\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f'<title>{title}</title>\n<link rel="icon" href="data:,">\n'
        f"<style>\n{_asset('page.css')}{_asset('view.css')}</style>\n</head>\n<body>\n"
    )
    if first is None:
        yield "<p>No documents.</p>\n"
    else:
        for view in chain([first], remaining):
            yield from _section(view)
    yield f"<script>\n{_asset('view.js')}</script>\n</body>\n</html>\n"


def render_fragment(view: View) -> str:
    """One document for a notebook cell. It has no ids, and its styles reach nothing outside it."""
    section = "".join(_section(view))
    return f"<style>\n{_asset('view.css')}</style>\n{section}<script>\n{_asset('view.js')}</script>\n"


@cache
def _asset(name: str) -> str:
    return files(__package__).joinpath("assets", name).read_text(encoding="utf-8")


def _text(text: str) -> str:
    return escape(inert(text), quote=False)


def _section(view: View) -> Iterator[str]:
    prose = ProseView(view.document)
    document = prose.document
    # Mentions are numbered chain by chain.
    firsts = list(accumulate(map(len, document.chains), initial=0))
    summary = f"{counted(len(document.chains), 'chain')} · {counted(firsts[-1], 'mention')}"
    # The two "ignore" classes keep a notebook's MathJax from reading dollar signs as formulas.
    yield (
        '<section class="coreftree tex2jax_ignore mathjax_ignore">\n'
        f'<header class="ct-header"><bdi class="ct-title">{_text(document.name)}</bdi>'
        f'<span class="ct-note">{summary}</span></header>\n<div class="ct-body"><div class="ct-text">'
    )
    yield "".join(_marked_text(document, firsts, list(_speaker_labels(view, document))))
    data = json.dumps(_data(view, prose, firsts), ensure_ascii=False, separators=(",", ":")).replace(
        "<", "\\u003c"
    )
    yield (
        '</div><aside class="ct-panel" aria-label="Chains" hidden></aside></div>\n'
        f"{_entity_list(view.entities, view.quotes)}"
        f'<script type="application/json" class="ct-data">{data}</script>\n</section>\n'
    )


def _speaker_labels(view: View, prose: Document) -> Iterator[tuple[int, str]]:
    """Each one's offset in the prose, before the opening mark. The style draws the name, so it is no text."""
    for quote in view.quotes:
        if quote.speaker and (token := bisect_left(view.document.starts, quote.start)) < len(prose.words):
            token -= token > 0 and not prose.words[token - 1][:1].isalnum()
            name, title = escape(inert(excerpt(quote.speaker.name))), f"Speaker, {quote.confidence or 0:.0%}"
            yield prose.starts[token], f'<span class="ct-speaker" data-name="{name}" title="{title}"></span>'


def _entity_list(entities: Sequence[Entity], quotes: Sequence[Quote]) -> str:
    """The named entities by type, the most mentioned first. A book's people are its characters."""
    spoken = Counter(id(quote.speaker) for quote in quotes)
    named = sorted((entity for entity in entities if entity.named), key=lambda entity: -len(entity.mentions))
    by_type: dict[str, list[str]] = {kind: [] for kind in TYPES}
    for entity in named[:_LISTED_ENTITIES]:
        aliases = f' <span class="ct-note">(<bdi>{_text(", ".join(entity.aliases))}</bdi>)</span>'
        said = f", {counted(spoken[id(entity)], 'quotation')}" if spoken[id(entity)] else ""
        by_type.setdefault(entity.type or "other", []).append(
            f"<li><bdi>{_text(entity.name)}</bdi>{aliases if entity.aliases else ''}"
            f' <span class="ct-figure">×{len(entity.mentions)}{said}</span></li>'
        )
    rows = "".join(
        f'<dt class="ct-heading">{_text(kind)}</dt><dd><ul>{"".join(items)}</ul></dd>'
        for kind, items in by_type.items()
        if items
    )
    shown = (
        f", the {_LISTED_ENTITIES:,} most mentioned of {len(named):,}"
        if len(named) > _LISTED_ENTITIES
        else ""
    )
    summary = f"<summary>Named entities{shown}</summary>"
    return f'<details class="ct-entities" open>{summary}<dl>{rows}</dl></details>\n' if rows else ""


def _marked_text(document: Document, firsts: list[int], labels: list[tuple[int, str]]) -> Iterator[str]:
    """The text with a span for each mention. A mention that crosses another's end is split there."""

    def opening(bracket: Bracket, extra: str = "") -> str:
        return (
            f'<span class="ct-m ct-c{bracket.chain % _COLOURS}{extra}" data-n="{bracket.chain + 1}" '
            f'data-m="{firsts[bracket.chain] + bracket.member}">'
        )

    def plain(start: int, end: int) -> Iterator[str]:
        while labels and labels[-1][0] <= end:
            offset, label = labels.pop()
            yield _text(document.text[start:offset]) + label
            start = max(start, offset)
        yield _text(document.text[start:end])

    labels = labels[::-1]
    yield '<div class="ct-block">'
    position = block_start = 0
    stack: list[Bracket] = []
    for bracket in brackets(document):
        line_end = document.text.rfind("\n", position, bracket.offset)
        if line_end >= 0 and not stack and position - block_start > _BLOCK:
            yield from plain(position, line_end)
            yield '\n</div><div class="ct-block">'
            block_start, position = position, line_end + 1
        yield from plain(position, bracket.offset)
        position = bracket.offset
        if bracket.opens and (bracket.start == bracket.end or len(stack) >= _DEEPEST):
            yield opening(bracket, " ct-zero" if bracket.start == bracket.end else "") + "</span>"
        elif bracket.opens:
            stack.append(bracket)
            joined = _JOINED.match(document.text, max(0, bracket.start - 1)) and bracket.start
            yield opening(bracket, " ct-joined" if joined else "")
        elif (opened := bracket._replace(offset=bracket.start, opens=True)) in stack:
            depth = stack.index(opened)
            yield "</span>" * (len(stack) - depth)
            del stack[depth]
            yield "".join(opening(crossing) for crossing in stack[depth:])
    yield from plain(position, len(document.text))
    yield "</div>"


def _data(view: View, prose: ProseView, firsts: list[int]) -> dict[str, Any]:
    """What the script shows in the panel. A mention is [text, confidence, number of its antecedent]."""
    chains = view.document.chains
    mentions = [mention for chain in chains for mention in chain.mentions]
    numbers = {mention: number for number, mention in enumerate(mentions)}
    antecedents = {link.anaphor: numbers.get(link.antecedent) for link in view.links}
    owners = {mention: entity for entity in view.entities for mention in entity.mentions}
    explained = sorted(mentions, key=lambda mention: mention.order)[:MAX_EXPLAINED]
    return {
        "chains": [
            [first, len(chain), first + chain.main_index]
            for first, chain in zip(firsts, chains, strict=False)
        ],
        "entities": [_entity_label(owners.get(chain.main)) for chain in chains],
        "mentions": [
            [excerpt(prose.mention(m).text), _rounded(m.confidence), antecedents.get(m)] for m in mentions
        ],
        "explanations": {numbers[m]: _explanation(view.explain(m), numbers) for m in explained}
        if view.explain
        else None,
        "limit": MAX_EXPLAINED,
    }


def _entity_label(entity: Entity | None) -> list[str | None] | None:
    return None if entity is None else [excerpt(entity.name) if entity.named else None, entity.type]


def _explanation(explanation: Explanation, numbers: dict[Mention, int]) -> dict[str, Any]:
    def option(choice: Option) -> list[Any]:
        if choice.antecedent is None:
            return [None, _rounded(choice.probability), None]
        return [excerpt(choice.antecedent.text), _rounded(choice.probability), numbers.get(choice.antecedent)]

    return {
        "options": [option(choice) for choice in (explanation.chosen, *explanation.runners_up)],
        "reasons": [
            [inert(str(reason)), _rounded(reason.weight), reason.template] for reason in explanation.reasons
        ],
        "rule": explanation.rule,
    }


def _rounded(number: float | None) -> float | None:
    """Three significant digits. JSON has no infinity and no NaN."""
    return float(f"{number:.3g}") if number is not None and abs(number) < float("inf") else None
