"""The end of a chat, as turns to resolve. Its length is bounded, and so is the cost of a long chat."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

from coreftree.document.marks import ITEM, markdown_code
from coreftree.errors import CoreftreeError

_MESSAGES, _MESSAGES_WITH_TOOLS = 20, 400
_CHARACTERS = 3000
_OF_ONE_MESSAGE, _OF_ONE_ITEM, _ITEMS, _SEARCHED = 500, 60, 15, 20_000
_BREAK = re.compile(r"[a-z]{3}[.?!](?=\s)|[。\n]")
"""It takes neither "Dr." nor the number of an item for the end of a sentence."""
_UNSPOKEN = ("System", "Developer", "Tool", "Function")
_REMEDY = 'Give a list such as [{"role": "user", "content": "Who founded Norvale?"}, ...].'


def last_turns(messages: Any) -> list[dict[str, str]]:
    if isinstance(messages, str | bytes | Mapping) or not isinstance(messages, Iterable):
        raise CoreftreeError(f"messages cannot be a {type(messages).__name__}", _REMEDY)
    messages = messages if isinstance(messages, Sequence) else list(messages)
    if not messages:
        raise CoreftreeError("there is no message", _REMEDY)
    turns = [_turn(messages, len(messages) - 1)]
    room = _CHARACTERS
    for index in range(len(messages) - 1)[::-1][:_MESSAGES_WITH_TOOLS]:
        turn = _turn(messages, index)
        text = "" if turn["speaker"] in _UNSPOKEN else _outline(turn["text"])
        if text.strip() and len(text) <= room:
            room -= len(text)
            turns.append({**turn, "text": text})
        if len(turns) == _MESSAGES:
            break
    # A blank line keeps two messages of one role from running into one sentence.
    return [{**turn, "text": turn["text"] + "\n" * (turn is not turns[0])} for turn in reversed(turns)]


def _outline(message: str) -> str:
    """A message's start says what it is about, and "the last one" needs each item of its list."""
    prose = _without_code_blocks(message[:_SEARCHED])
    start = _opening(prose, _OF_ONE_MESSAGE)
    items = [line for line in prose[len(start) :].splitlines() if ITEM.match(line)][:_ITEMS]
    return "\n".join([start.rstrip(), *(_opening(item, _OF_ONE_ITEM) for item in items)]) if items else start


def _without_code_blocks(text: str) -> str:
    """Inline code stays, since it is often the name of what a question is about."""
    blocks = [(start, end) for start, end in markdown_code(text) if "\n" in text[start:end]]
    cuts = [0, *chain.from_iterable(blocks), len(text)]
    return "".join(text[start:end] for start, end in zip(cuts[::2], cuts[1::2], strict=True))


def _opening(text: str, size: int) -> str:
    """Whole sentences if they fill half of the size, and else whole words."""
    if len(text) <= size:
        return text
    ends = [found.end() for found in _BREAK.finditer(text, size // 2, size)]
    return text[: ends[-1] if ends else max(text.rfind(" ", size // 2, size), 0) or size]


def _turn(messages: Sequence[Any], index: int) -> dict[str, str]:
    """A mapping, or an object with such attributes, as LangChain and LlamaIndex have."""
    message = messages[index]
    if isinstance(message, Mapping):
        role, content = message.get("role"), message.get("content", None if "tool_calls" in message else 0)
    else:
        role = getattr(message, "role", None) or getattr(message, "type", None)
        content = getattr(message, "content", 0)
    if isinstance(content, list):  # parts, of which some may be images
        texts = (part.get("text") if isinstance(part, Mapping) else part for part in content)
        content = "\n".join(text for text in texts if isinstance(text, str))
    if not isinstance(role, str) or not isinstance(content, str | None):
        raise CoreftreeError(f'message {index + 1} needs a "role" and a "content"', _REMEDY)
    # The models learned chats with labels such as "User".
    return {"speaker": str(getattr(role, "value", role)).capitalize(), "text": content or ""}
