"""Short pieces of a text, which a terminal cannot act on."""

import re

ZERO = "∅"
"""Stands for a mention without text, such as a dropped pronoun."""

_INERT = {
    **{code: chr(0x2400 + code) for code in range(0x20) if chr(code) not in "\n\t"},
    0x7F: "␡",
    **dict.fromkeys([*range(0x80, 0xA0), *range(0xD800, 0xE000)], "�"),
}
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\u202b\u202e\u2067]")


def inert(text: str) -> str:
    """Show control characters as visible symbols, so that none reaches the terminal."""
    return text.replace("\r\n", "\n").translate(_INERT)


def excerpt(text: str, width: int = 60) -> str:
    """One line of at most `width` characters."""
    line = " ".join(text[: 4 * width].split())
    if len(line) > width or len(text) > 4 * width:
        line = line[: width - 1].rstrip() + "…"
    return inert(line) or ZERO


def isolated(line: str) -> str:
    """Right-to-left text between Unicode's invisible isolates, so that it cannot reorder its neighbours."""
    return f"\u2068{line}\u2069" if _RIGHT_TO_LEFT.search(line) else line


def quotations_isolated(line: str) -> str:
    return re.sub('"([^"]*)"', lambda quoted: f'"{isolated(quoted[1])}"', line)
