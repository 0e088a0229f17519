"""Short forms of names in a script without spaces, where one name is seldom whole words of the other."""

from __future__ import annotations

import numpy as np

from coreftree.mentions.columns import MentionColumns

# Enough to reach back a few pages, and few enough to keep the cost linear.
_RECENT_NAMES = 60
_LONGEST_NAME = 6


def full_forms(mentions: MentionColumns) -> np.ndarray:
    """For each mention, the earlier one that it is short for, or else itself."""
    tokens = mentions.tokens
    shortens, full = tokens.language.shortens, mentions.index.copy()
    if shortens is None:
        return full
    recent: dict[str, int] = {}
    for mention, (text, is_name) in _wordings(mentions).items():
        longer = (
            earlier
            for name, earlier in reversed(recent.items())
            if name != text and mentions.end[earlier] <= mentions.start[mention] and shortens(text, name)
        )
        full[mention] = next(longer, mention)
        if is_name and full[mention] == mention:
            recent.pop(text, None)
            recent[text] = mention
            if len(recent) > _RECENT_NAMES:
                del recent[next(iter(recent))]
    return full


def _wordings(mentions: MentionColumns) -> dict[int, tuple[str, bool]]:
    """The characters of each name, and of each short phrase with a demonstrative, and which of the two it is.

    A name may end in common nouns: 北京 大学, 李 先生.
    """
    tokens = mentions.tokens
    proper = tokens.pos.is_("PROPN")
    part = proper | (tokens.pos.is_("NOUN", "PART") & tokens.relation.is_("compound", "flat"))
    run = np.maximum(tokens.last_up_to(~part)[mentions.head - 1] + 1, mentions.start)
    first = np.where(mentions.proper, mentions.name_start, tokens.first_from(proper)[run])
    named = (first >= run) & (first <= mentions.head)
    first = np.where(named, first, mentions.start)
    wanted = (named | mentions.determiner.is_("demonstrative")) & ~mentions.pronoun & ~mentions.coordinated
    wanted &= mentions.name_end - first <= _LONGEST_NAME
    words = tokens.form.map(tokens.language.normalise).strings()
    return {
        mention: ("".join(words[first[mention] : mentions.name_end[mention]]), bool(named[mention]))
        for mention in np.flatnonzero(wanted).tolist()
    }
