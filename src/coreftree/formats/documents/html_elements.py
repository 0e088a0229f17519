"""Which elements are open at each point of a page, by the WHATWG standard's rules for building a tree.

No tree is built, and text stays in the source's order. An element only hands on what its text is to a reader.
"""

from __future__ import annotations

import re
from collections import defaultdict
from typing import NamedTuple

from coreftree.formats.documents.html_tokens import RAW_TEXT, Tag


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


UNSEEN = RAW_TEXT | _names("rt rp rtc pre template svg math select datalist nav del audio video canvas")
CODE = _names("code kbd samp tt var")
_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_KINDS = {
    **dict.fromkeys(_HEADINGS | _names("caption summary legend"), "heading"),
    **dict.fromkeys(_names("li dt dd"), "item"),
    **dict.fromkeys(_names("td th"), "cell"),
}
_ENDS_PARAGRAPH = _HEADINGS | _names(
    "address article aside blockquote center dd details dialog dir div dl dt fieldset figcaption figure "
    "footer form header hgroup hr li listing main menu nav ol p pre search section summary table ul xmp"
)
_ROW_GROUPS = _names("tbody thead tfoot")
_CELLS = _names("td th caption")
_TABLE_PARTS = _ROW_GROUPS | _CELLS | _names("tr colgroup col")
_TABLE_FRAME = _ROW_GROUPS | _names("table tr")
_BLOCKS = _ENDS_PARAGRAPH | _TABLE_PARTS | _names("button label legend option select textarea")
_VOID = _names(
    "area base basefont br col colgroup embed frame hr image img input link meta param source track wbr"
)
_FORMATTING = _names("a b big code em font i nobr s small strike strong tt u")
_RUBY = _names("rb rp rt rtc")
END_IS_OPTIONAL = _RUBY | _TABLE_PARTS | _names("p li dd dt option optgroup")
_FOREIGN = _names("svg math")
_HTML_WITHIN = _names("foreignobject desc mi mo mn ms mtext")
_LEAVES_FOREIGN = (_FORMATTING - _names("a font")) | _HEADINGS | _names(
    "blockquote br center dd div dl dt embed hr img li menu meta ol p pre ruby span sub sup table ul var"
)  # fmt: skip
_WALLS = _CELLS | _names("applet marquee object template")
"""Formatting that is left open outside one of these does not go on inside it, nor the other way round."""
_SCOPE = _WALLS | _HTML_WITHIN | {"table"}
_SPECIAL = _ENDS_PARAGRAPH | _TABLE_PARTS | _SCOPE | _names("button select")
_GROUPS = {
    "#scope": _SCOPE,
    "#special": _SPECIAL,
    "#item scope": _SPECIAL - _names("address div p"),
    "#heading": _HEADINGS,
    "#foreign": _FOREIGN,
}
_KEYS = {
    name: (name, *(key for key, names in _GROUPS.items() if name in names)) for name in _SPECIAL | _FOREIGN
}
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_MOST_MISNESTED = 16
"""The standard too limits how many misnested elements are mended at once, which keeps the time linear."""


class Context(NamedTuple):
    """What text within an element is."""

    hidden_by: str = ""
    """The name of the outermost element that hides it."""
    kind: str = "paragraph"
    is_code: bool = False
    is_raised: bool = False
    in_anchor: bool = False
    quotations: int = 0
    is_foreign: bool = False


class _Element(NamedTuple):
    name: str
    hides: bool = False
    is_anchor: bool = False
    is_reopened: bool = False


class OpenElements:
    def __init__(self) -> None:
        self.block_edges = 0
        """How many starts and ends of blocks a reader has met."""
        self._elements = [_Element("html")]
        self._contexts = [Context()]
        self._places: defaultdict[str, list[int]] = defaultdict(list)
        self._unfinished: list[list[_Element]] = [[]]
        """Within each wall, the formatting that a block's end has cut off, and that goes on after it."""

    def __len__(self) -> int:
        return len(self._elements)

    @property
    def context(self) -> Context:
        return self._contexts[-1]

    def text_context(self) -> Context:
        self._reopen()
        return self._parent("")

    def start(self, tag: Tag) -> None:
        name = tag.name
        if name in ("html", "head", "body"):  # A page that hides its body shows it once a script has run.
            return
        while self.context.is_foreign and name in _LEAVES_FOREIGN:
            self.close_from(len(self) - 1)
        if not self.context.is_foreign:
            self._close_implied(name)
        if name in _VOID or (name in _TABLE_PARTS and not self._last("table")):
            self.block_edges += name in _BLOCKS and not self.context.hidden_by
            return
        if name not in _SPECIAL and name not in RAW_TEXT:
            self._reopen()
        attributes = tag.attributes if tag.source else {}
        is_anchor = name == "a" and attributes.get("href", "").startswith("#")
        self._push(_Element(name, name in UNSEEN or _is_aside(attributes), is_anchor))

    def end(self, name: str) -> None:
        if name in _FOREIGN or name == "template" or (self.context.is_foreign and self._is_foreign(name)):
            self._close(name)
        elif name in _TABLE_PARTS or name == "table":
            self._close(name, "table", "template")
        elif name in _FORMATTING:
            self._end_formatting(name)
        elif name in _SPECIAL:
            within = {"p": ("button",), "li": ("ol", "ul")}.get(name, ())
            if not self._close("#heading" if name in _HEADINGS else name, "#scope", *within):
                self.block_edges += not self.context.hidden_by
        else:
            self._close(name, "#special")

    def close_from(self, place: int) -> None:
        while len(self._elements) > place:
            element = self._pop()
            if element.name in _FORMATTING and len(self._unfinished[-1]) < _MOST_MISNESTED:
                self._unfinished[-1].insert(0, element._replace(is_reopened=True))

    def forget_formatting(self) -> None:
        self._unfinished[-1].clear()

    def _close_implied(self, name: str) -> None:
        """End what cannot hold this element."""
        if name in _TABLE_PARTS:
            self._prepare_table(name)
        elif name == "li":
            self._close("li", "#item scope")
        elif name in ("dd", "dt"):
            _ = self._close("dd", "#item scope") or self._close("dt", "#item scope")
        elif name in ("table", "button"):
            self._close(name, "#scope")
        elif name in ("a", "nobr"):
            self._end_formatting(name)
        elif name in ("select", "input", "textarea"):
            self._close("select", "#scope")
        elif name in ("option", "optgroup"):
            self._close_last("option")
        elif name in _RUBY and self._last("ruby") > self._last("#scope"):
            self._close_last("rb", "rp", "rt")
        if name in _ENDS_PARAGRAPH:
            self._close("p", "#scope", "button")
        if name in _HEADINGS:
            self._close_last(*_HEADINGS)

    def _prepare_table(self, name: str) -> None:
        """Go back to the part of the table that holds this one, and open those whose tags are left out."""
        if not self._last("table"):
            return
        is_cell = name in ("td", "th")
        in_row_group = is_cell or name == "tr"
        parents = ["table", "template", *(_ROW_GROUPS if in_row_group else ()), *["tr"] * is_cell]
        self.close_from(self._last(*parents) + 1)
        if in_row_group and self._elements[-1].name == "table":
            self._push(_Element("tbody"))
        if is_cell and self._elements[-1].name in _ROW_GROUPS:
            self._push(_Element("tr"))

    def _end_formatting(self, name: str) -> None:
        """The blocks that were opened within it stay open, as the standard's adoption agency leaves them."""
        unfinished = self._unfinished[-1]
        if cut_off := [index for index, element in enumerate(unfinished) if element.name == name]:
            del unfinished[cut_off[-1]]
            return
        place, block = self._last(name), self._last("#special")
        if place <= self._last("#scope") or block - place > _MOST_MISNESTED:
            return
        self.close_from(max(place, block) + 1)
        edges = self.block_edges
        inner = [self._pop() for _ in range(place, len(self))][:-1]
        for element in reversed(inner):
            if element.name in _SPECIAL or element.name in _FORMATTING:
                self._push(element)
        self.block_edges = edges

    def _reopen(self) -> None:
        if self._unfinished[-1] and not self.context.is_foreign:
            for element in self._unfinished[-1]:
                self._push(element)
            self.forget_formatting()

    def _last(self, *keys: str) -> int:
        """The place of the innermost open element with one of these names or groups, or 0."""
        return max([places[-1] for key in keys if (places := self._places.get(key))], default=0)

    def _is_foreign(self, name: str) -> bool:
        return self._last(name) > self._last("#foreign")

    def _close(self, key: str, *barriers: str) -> bool:
        """Close the innermost such element with all within it, unless one of the barriers is within it."""
        place = self._last(key)
        if is_open := place > 0 and place >= self._last(*barriers):
            self.close_from(place)
        return is_open

    def _close_last(self, *names: str) -> None:
        if self._elements[-1].name in names:
            self._pop()

    def _parent(self, name: str) -> Context:
        """What stands in a table but in none of its cells is shown outside the table."""
        is_stray = self._elements[-1].name in _TABLE_FRAME and name not in _TABLE_PARTS
        return self._contexts[self._last("table") - 1] if is_stray else self._contexts[-1]

    def _push(self, element: _Element) -> None:
        name = element.name
        outer, is_block = self._parent(name), name in _BLOCKS
        self.block_edges += is_block and not outer.hidden_by
        # Code that a slip has left open would make one token of each later paragraph.
        is_code = (name in CODE and not element.is_reopened) or (outer.is_code and not is_block)
        context = Context(
            outer.hidden_by or name * element.hides,
            _KINDS.get(name, "paragraph") if is_block else outer.kind,
            is_code,
            name == "sup" or (outer.is_raised and not is_block),
            element.is_anchor or outer.in_anchor,
            outer.quotations + (name == "blockquote"),
            name in _FOREIGN or (outer.is_foreign and name not in _HTML_WITHIN),
        )
        for key in _KEYS.get(name, (name,)):
            self._places[key].append(len(self._elements))
        self._elements.append(element)
        self._contexts.append(context)
        if name in _WALLS:
            self._unfinished.append([])

    def _pop(self) -> _Element:
        element = self._elements.pop()
        self._contexts.pop()
        for key in _KEYS.get(element.name, (element.name,)):
            self._places[key].pop()
        if element.name in _WALLS:
            self._unfinished.pop()
        self.block_edges += element.name in _BLOCKS and not self._parent(element.name).hidden_by
        return element


def _is_aside(attributes: dict[str, str]) -> bool:
    is_hidden = attributes.get("hidden", "until-found") != "until-found"  # Or it is only folded away.
    return (
        is_hidden
        or attributes.get("role") == "navigation"
        or bool(_HIDDEN.search(attributes.get("style", "")))
    )
