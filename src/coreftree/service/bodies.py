"""What a request may say, and what comes back. The OpenAPI schema is made from these classes."""

from __future__ import annotations

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from coreftree.linking.collection import THRESHOLD

_KNOWN_WEIGHT, _DOCUMENT_WEIGHT = 10, 50
"""A known entity, and an empty document, count as so many characters of work."""


class RequestBody(BaseModel):
    # A misspelt option must not be ignored in silence.
    model_config = ConfigDict(extra="forbid", strict=True)

    model: str | None = Field(None, description="One of the models in /health. Default: the first.")
    known: list[dict[str, Any] | str] | None = Field(
        None, description="Entities that you know: names, or objects with name, aliases, type, gender and id."
    )

    @property
    def weight(self) -> int:
        """The work that it asks for, in characters."""
        return _KNOWN_WEIGHT * len(self.known or ())


class SpokenTurn(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True)

    speaker: str | int
    text: str


class ResolveBody(RequestBody):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"text": "Anna Berg left. She was tired.", "rewrite": True}]}
    )

    text: str | None = Field(None, description="The document. Give either this or turns.")
    turns: list[SpokenTurn] | None = Field(None, description="A conversation, in place of text.")
    id: str | int | None = Field(None, description="Comes back in the answer.")
    markup: str | None = Field(None, description="What the text is written in, such as html or markdown.")
    author: str | None = Field(None, description="Who says I or we.")
    threshold: float | None = Field(
        None, ge=0, le=1, description="Cut links less sure than this. Default: 0, or 0.5 for rewritten text."
    )
    rewrite: bool = Field(False, description="Add the rewritten text and its edits.")
    mentions: Literal["pronouns", "all"] | None = Field(None, description="What to rewrite.")
    speakers: bool = Field(False, description="Also rewrite I, we and you.")
    entities: bool = Field(False, description="Add the entities.")
    quotes: bool = Field(False, description="Add the quotations, with their speakers.")
    chunk_size: int | None = Field(None, ge=1, description="Add chunks of this many characters.")
    explain: bool = Field(False, description="Say why each link was made.")
    view: bool = Field(False, description="Add a self-contained HTML page that shows the chains.")

    @model_validator(mode="after")
    def _has_one_input(self) -> Self:
        if (self.text is None) == (self.turns is None):
            raise ValueError('give either "text" or "turns"')
        return self

    @property
    def weight(self) -> int:
        return super().weight + len(self.text or "") + sum(len(turn.text) + 1 for turn in self.turns or ())


class StandaloneBody(RequestBody):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [
                {
                    "messages": [
                        {"role": "user", "content": "What is Norvale Inc.?"},
                        {"role": "user", "content": "When was it founded?"},
                    ]
                }
            ]
        }
    )

    messages: list[dict[str, Any]] = Field(description="The chat: objects with a role and a content.")

    @property
    def weight(self) -> int:
        """Only the last message is read in full."""
        return super().weight + sum(len(str(last.get("content"))) for last in self.messages[-1:])


class LinkBody(RequestBody):
    model_config = ConfigDict(
        json_schema_extra={
            "examples": [{"texts": ["Marta Kowal founded Norvale.", "Marta Kowal sold Norvale."]}]
        }
    )

    texts: list[str] = Field(description="The documents of the collection.")
    markup: str | None = Field(None, description="What the texts are written in, such as html or markdown.")
    threshold: float = Field(THRESHOLD, ge=0, le=1, description="Make no link less sure than this.")

    @property
    def weight(self) -> int:
        return super().weight + sum(len(text) + _DOCUMENT_WEIGHT for text in self.texts)


class _Answer(BaseModel):
    model_config = ConfigDict(extra="allow")

    warnings: list[str] = Field([], description="What was odd about the input. Left out if nothing was.")


class _Stretch(BaseModel):
    """Offsets count Unicode code points, from 0, and exclude their end."""

    model_config = ConfigDict(extra="allow")

    start: int
    end: int


class _Mention(_Stretch):
    text: str
    confidence: float | None = None


class _Chain(BaseModel):
    model_config = ConfigDict(extra="allow")

    mentions: list[_Mention]


class _Edit(_Stretch):
    original: str
    replacement: str
    new_start: int
    new_end: int


class ResolveAnswer(_Answer):
    """The record of `coreftree resolve --to json`. The fields after chains come only if asked for."""

    id: str | int
    text: str
    chains: list[_Chain]
    rewritten: str = ""
    edits: list[_Edit] = []
    entities: list[dict[str, Any]] = []
    quotes: list[dict[str, Any]] = []
    chunks: list[dict[str, Any]] = []
    explanations: list[dict[str, Any]] = []
    view: str = ""


class StandaloneAnswer(_Answer):
    """The last message, so that it can be understood alone."""

    rewritten: str
    edits: list[_Edit]
    needs_context: bool = Field(description="Whether it still leans on the earlier messages.")


class _Member(BaseModel):
    document: int = Field(description="Its index in texts.")
    name: str
    mentions: list[_Mention]


class _Linked(BaseModel):
    model_config = ConfigDict(extra="allow")

    id: str | int
    name: str
    type: str | None
    aliases: list[str]
    members: list[_Member]


class LinkAnswer(_Answer):
    """Give the entities back as known, and they keep their ids."""

    entities: list[_Linked]


class HealthAnswer(BaseModel):
    status: Literal["ok"]
    version: str
    models: list[str]


class ErrorAnswer(BaseModel):
    cause: str
    remedy: str
