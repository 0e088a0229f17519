"""The end of a chat, as turns to resolve. Its length is bounded, and so is the cost of a long chat."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from coreftree.errors import CoreftreeError

_MESSAGES = 20
_CHARACTERS = 3000
_OF_ONE_MESSAGE = 500
"""Of an earlier message only the start is read, where it says what it is about."""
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
    for index in range(len(messages) - 2, max(-1, len(messages) - 1 - _MESSAGES), -1):
        turn = _turn(messages, index)
        text = turn["text"][:_OF_ONE_MESSAGE]
        if len(turn["text"]) > _OF_ONE_MESSAGE:
            text = text[: text.rfind(". ") + 1] or text
        if turn["speaker"] not in _UNSPOKEN and text.strip() and len(text) <= room:
            room -= len(text)
            turns.append({**turn, "text": text})
    # A blank line keeps two messages of one role from running into one sentence.
    return [{**turn, "text": turn["text"] + "\n" * (turn is not turns[0])} for turn in reversed(turns)]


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
