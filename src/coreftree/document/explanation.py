"""Why a mention was linked as it was, in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from coreftree.document import Mention
from coreftree.document.excerpts import excerpt, isolated, quotations_isolated

IN_FAVOUR, AGAINST = 5, 2
"""The most reasons of each sign that an explanation gives."""


@dataclass(frozen=True, slots=True)
class Reason:
    """A feature that bore on the decision."""

    conditions: tuple[str, ...]
    """What the feature saw; then the other conditions of `template`, if that gave most of the weight."""
    weight: float
    """How far it favoured the chosen option over the best runner-up; negative if it spoke against."""
    template: str
    """The feature ids of the template that gave the largest part of the weight."""

    def __str__(self) -> str:
        return "; ".join(self.conditions) or self.template

    def to_dict(self) -> dict[str, Any]:
        return {
            "conditions": list(self.conditions),
            "weight": round(float(self.weight), 4),
            "template": self.template,
        }


@dataclass(frozen=True, slots=True)
class Option:
    """An antecedent that the mention could take. None stands for starting a new entity."""

    antecedent: Mention | None
    probability: float | None

    def __str__(self) -> str:
        label = "starts a new entity" if self.antecedent is None else _quoted(self.antecedent)
        return label if self.probability is None else f"{label}, probability {self.probability:.2f}"

    def to_dict(self) -> dict[str, Any]:
        return {
            "antecedent": None if self.antecedent is None else _located(self.antecedent),
            "probability": None if self.probability is None else round(float(self.probability), 4),
        }


@dataclass(frozen=True, slots=True)
class Explanation:
    """A mention's chosen antecedent, the runners-up, and what decided between them."""

    mention: Mention
    chosen: Option
    runners_up: tuple[Option, ...]
    reasons: tuple[Reason, ...]
    rule: str | None = None
    """The rule that drew or cut the link, or that barred a better one."""

    def __str__(self) -> str:
        verb = "" if self.chosen.antecedent is None else "refers to "
        lines = [f"{_quoted(self.mention)} {verb}{self.chosen}"]
        if self.rule:
            lines.append(f"  Rule: {quotations_isolated(self.rule)}")
        if self.runners_up:
            lines.append("  Runners-up:")
            lines.extend(f"    {option}" for option in self.runners_up)
        if self.reasons:
            rival = self.runners_up[0].antecedent if self.runners_up else None
            other = "a new entity" if rival is None else f'"{isolated(excerpt(rival.text))}"'
            lines.append(f"  Evidence for (+) and against (-), compared with {other}:")
            lines.extend(
                f"    {reason.weight:+6.2f}  {quotations_isolated(excerpt(str(reason), 1000))}"
                for reason in self.reasons
            )
        return "\n".join(lines)

    def to_dict(self) -> dict[str, Any]:
        """The explanation as values that JSON can hold."""
        return {
            "mention": _located(self.mention),
            "chosen": self.chosen.to_dict(),
            "runners_up": [option.to_dict() for option in self.runners_up],
            "reasons": [reason.to_dict() for reason in self.reasons],
            "rule": self.rule,
        }


def _quoted(mention: Mention) -> str:
    return f'"{isolated(excerpt(mention.text))}" [{mention.start}:{mention.end}]'


def _located(mention: Mention) -> dict[str, Any]:
    return {"start": mention.start, "end": mention.end, "text": mention.text}
