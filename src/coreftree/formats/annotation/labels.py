"""Which of a project's own labels mean coreference. The tools fix none."""

from __future__ import annotations

import re

_IDENTITY = re.compile(
    r"^(?:[ck]or+ef|anap?h|anaf|[ck]ataph|antecedent|antezedent|ident|equiv|same|alias|refer|pronom|pronoun)"
    r"|^(?:ana|cata|ref)$|^指代|^共指"
)
_NOT_IDENTITY = re.compile(
    r"^(?:bridg|split|plural|subset|member|element|meronym|associat|contrast|near)|^(?:no|not|non|part|set)$"
)
_UNNAMED: tuple[list[str], ...] = ([], ["relation"], ["link"])
_NUMBERED = re.compile(r"(?:chain|cluster|coref|entity|group)[ _#-]?\d+", re.IGNORECASE)
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[^\W\d_]+")


def _words(label: str) -> list[str]:
    """Of `CoreferenceLink`, `same_as` and `NOT-COREF` alike."""
    return [word.lower() for word in _WORD.findall(label.replace("-", " "))]


def denies_identity(label: str) -> bool:
    """Bridging and split antecedents are annotated beside coreference, and join different entities."""
    return any(map(_NOT_IDENTITY.search, _words(label)))


def names_coreference(label: str) -> bool:
    return any(map(_IDENTITY.search, _words(label))) and not denies_identity(label)


def is_unnamed(label: str) -> bool:
    return _words(label) in _UNNAMED


def names_a_chain(label: str) -> bool:
    """Some projects draw no links, and label the mentions `Chain 1`, `Chain 2`..."""
    return bool(_NUMBERED.fullmatch(label))
