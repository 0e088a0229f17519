"""HTML cut into text and tags with their offsets, by the tokenising rules of the WHATWG standard.

Python's own parser gives no end offsets, and its rules differ from one patch release to the next.
"""

from __future__ import annotations

import re
from typing import NamedTuple

RAW_TEXT = frozenset(("script", "style", "title", "textarea", "xmp", "iframe", "noscript", "noembed"))
"""Nothing within these is a tag, but for their own end tag."""

_SPACE = r"\t\n\f\r "
_ATTRIBUTE = (
    rf"([^{_SPACE}/>][^{_SPACE}/>=]*+)"
    rf"""(?:[{_SPACE}]*+=[{_SPACE}]*+(?:"([^"]*+)"?|'([^']*+)'?|([^{_SPACE}>]*+)))?+"""
)
_ATTRIBUTES = re.compile(_ATTRIBUTE)
_MARKUP = re.compile(
    rf"<(?P<slash>/?)(?P<name>[a-zA-Z][^{_SPACE}/>]*+)(?P<attributes>(?:[{_SPACE}]++|/(?!>)|{_ATTRIBUTE})*+)"
    r"(?P<close>/?>)?"
    r"|<!--(?:-?>|.*?--!?>|(?P<open_comment>.*))"
    r"|<(?:[!?]|/(?=.))[^>]*+(?:>|(?P<open_declaration>))",
    re.DOTALL,
)
_END_TAGS = {name: re.compile(rf"</{name}[{_SPACE}/>]", re.IGNORECASE) for name in RAW_TEXT}
_IN_SCRIPT = re.compile(rf"<!(?=--)|-->|</?script[{_SPACE}/>]", re.IGNORECASE)


class Tag(NamedTuple):
    """A tag, or with an empty name a comment or a declaration."""

    start: int
    end: int
    name: str
    is_end: bool
    closes_itself: bool
    is_cut_off: bool
    source: str
    """Its attributes as they are written."""

    @property
    def attributes(self) -> dict[str, str]:
        """Of two with one name, the first counts."""
        return {name.lower(): "".join(values) for name, *values in reversed(_ATTRIBUTES.findall(self.source))}


def next_tag(text: str, start: int, end: int) -> Tag | None:
    if not (found := _MARKUP.search(text, start, end)):
        return None
    if not (name := found["name"]):
        is_cut_off = found["open_comment"] is not None or found["open_declaration"] is not None
        return Tag(*found.span(), "", False, False, is_cut_off, "")
    close = found["close"]
    return Tag(
        *found.span(), name.lower(), bool(found["slash"]), close == "/>", not close, found["attributes"]
    )


def raw_text_end(name: str, text: str, start: int, end: int) -> int:
    """Where the end tag of a `RAW_TEXT` element starts, or `end` if it has none."""
    if name != "script":
        found = _END_TAGS[name].search(text, start, end)
        return found.start() if found else end
    # Within a comment, a script may write out another one with its end tag.
    in_comment = in_other = False
    for found in _IN_SCRIPT.finditer(text, start, end):
        if found[0] == "<!":
            in_comment = True
        elif found[0] == "-->":
            in_comment = in_other = False
        elif found[0][1] != "/":
            in_other = in_comment
        elif in_other:
            in_other = False
        else:
            return found.start()
    return end
