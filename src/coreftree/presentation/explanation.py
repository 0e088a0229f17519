"""Why a mention was linked as it was, in words."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from coreftree.document import Mention
from coreftree.presentation.display import excerpt


@dataclass(frozen=True, slots=True)
class Reason:
    """One feature template that bore on the decision."""

    conditions: tuple[str, ...]
    """What the template saw, as readable phrases."""
    weight: float
    """How far it favoured the chosen option over the best runner-up; negative if it spoke against."""
    template: str
    """The ids of the template's features."""

    def __str__(self) -> str:
        return "; ".join(self.conditions) or self.template

    def to_dict(self) -> dict[str, Any]:
        return {"conditions": list(self.conditions), "weight": float(self.weight), "template": self.template}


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
            "probability": None if self.probability is None else float(self.probability),
        }


@dataclass(frozen=True, slots=True)
class Explanation:
    """A mention's chosen antecedent, the runners-up, and what decided between them."""

    mention: Mention
    chosen: Option
    runners_up: tuple[Option, ...]
    reasons: tuple[Reason, ...]
    rule: str | None = None
    """The rule that fired, where the model is rule-based."""

    def __str__(self) -> str:
        verb = "" if self.chosen.antecedent is None else "refers to "
        lines = [f"{_quoted(self.mention)} {verb}{self.chosen}"]
        if self.rule:
            lines.append(f"  Rule: {self.rule}")
        if self.runners_up:
            lines.append("  Runners-up:")
            lines.extend(f"    {option}" for option in self.runners_up)
        if self.reasons:
            lines.append("  Evidence for (+) and against (-):")
            lines.extend(
                f"    {reason.weight:+.3g}".ljust(12) + f" {excerpt(str(reason), 1000)}"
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
    return f'"{excerpt(mention.text)}" [{mention.start}:{mention.end}]'


def _located(mention: Mention) -> dict[str, Any]:
    return {"start": mention.start, "end": mention.end, "text": mention.text}
