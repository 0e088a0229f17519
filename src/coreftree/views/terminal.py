"""Chains in the terminal: bracketed, numbered and coloured mentions, and a legend."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from coreftree.document import Chain, Document
from coreftree.document.excerpts import ZERO, excerpt, inert, isolated
from coreftree.document.prose import ProseView
from coreftree.entities.entity import Entity
from coreftree.views.display import brackets, counted

# Mid tones of the 256-colour palette, which show on dark and on light backgrounds.
_COLOURS = (33, 166, 35, 170, 136, 37, 197, 99, 64, 131)
_RESET = "\x1b[0m"
_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_LISTED = 6


def render(document: Document, *, colour: bool) -> str:
    """The text with each mention as `[Anna]₁`, then one line for each chain. Print it as it is."""
    document = ProseView(document).document
    text = "\n".join(map(isolated, "".join(_marked_text(document, colour)).rstrip("\n").split("\n")))
    width = len(str(len(document.chains)))
    legend = [_legend_line(chain, index, width, colour) for index, chain in enumerate(document.chains)]
    return "\n\n".join(filter(None, [text, "\n".join(legend) or "No chains found."]))


def entity_lines(entities: Iterable[Entity]) -> str:
    """One line for each entity: its name, type, number of mentions and aliases."""
    lines = []
    for entity in entities:
        facts = ", ".join(filter(None, (entity.type, counted(len(entity.mentions), "mention"))))
        aliases = ": " + " · ".join(map(_shown, entity.aliases[:_LISTED])) if entity.aliases else ""
        lines.append(f"{_shown(entity.name)} ({excerpt(facts)}){aliases}\n")
    return "".join(lines)


def _shown(text: str, width: int = 60) -> str:
    return isolated(excerpt(text, width))


def _paint(chain: int) -> str:
    return f"\x1b[38;5;{_COLOURS[chain % len(_COLOURS)]}m"


def _marked_text(document: Document, colour: bool) -> Iterator[str]:
    position = 0
    open_chains: list[int] = []
    for bracket in brackets(document):
        yield inert(document.text[position : bracket.offset])
        position = bracket.offset
        if colour:
            yield _paint(bracket.chain)
        if bracket.opens:
            open_chains.append(bracket.chain)
            yield "[" + ZERO if bracket.start == bracket.end else "["
            continue
        yield "]" + str(bracket.chain + 1).translate(_SUBSCRIPTS)
        innermost = next(i for i in reversed(range(len(open_chains))) if open_chains[i] == bracket.chain)
        del open_chains[innermost]
        if colour:
            yield _paint(open_chains[-1]) if open_chains else _RESET
    yield inert(document.text[position:])


def _legend_line(chain: Chain, index: int, width: int, colour: bool) -> str:
    title = f"{index + 1:>{width}}  {_shown(chain.main.text, 40)}"
    if colour:
        title = f"{_paint(index)}{title}{_RESET}"
    wordings = list(dict.fromkeys(_shown(mention.text, 30) for mention in chain.mentions))
    listed = " · ".join(wordings[:_LISTED]) + (" · …" if len(wordings) > _LISTED else "")
    return f"{title} ({counted(len(chain), 'mention')}): {listed}"
