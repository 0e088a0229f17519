"""The cases of Russian names. Like clitics they go by the script, so a name is known in any text or path.

Snowball's stemmer is made for common words: it gives иван for Иванов and иванов for Иванова, and it does not
bring Лев and Льва together.
"""

from __future__ import annotations

import re
from functools import lru_cache

from coreftree.languages.language import table

# For each ending, those that the nominative may have in its place. A hyphen stands for none.
_SINGULAR = table({
    "а": "-", "я": "й ь", "у": "- а", "ю": "й ь я", "ы": "а", "и": "а я ь й", "е": "- а я й ь",
    "ом": "- ий ый ой", "ем": "- й ь ий", "ым": "- ый ой", "им": "ий ой", "ой ей": "а я ая", "ью": "ь",
    "ую": "ая", "ого ому его ему": "ий ый ой",
})  # fmt: skip
_OF_RELATIVES = table({"ая ую ой ы ые ие ых их ыми ими": "- ий ый ой", "ам ами ах": "- а"})
"""The feminine and the plural of a surname."""
_LOST_VOWEL = re.compile("(.+?)(?:[ьй]|(?<![аеиоуыэюя]))([вклнцт])")
"""Лев, Павел and Заяц are Льв-, Павл- and Зайц- before an ending."""
_CAPITALISED = re.compile("[А-ЯЁ].{1,39}$")
_SHORTEST_STEM = 2


def nominatives(word: str, *, relatives: bool = False) -> tuple[str, ...]:
    """The names that a capitalised word could be a form of, in small letters, and itself first.

    Many are no real names, so they serve only to be looked up. A word in another script has none.
    """
    return _nominatives(word.lower(), relatives) if _CAPITALISED.match(word) else ()


@lru_cache(maxsize=50_000)
def _nominatives(word: str, relatives: bool) -> tuple[str, ...]:
    found = [word, word := word.replace("ё", "е")]
    for endings in (_SINGULAR, _OF_RELATIVES) if relatives else (_SINGULAR,):
        for cut in range(max(_SHORTEST_STEM, len(word) - 3), len(word)):
            stem, own = word[:cut], endings.get(word[cut:], "").split()
            found += (stem + ending.strip("-") for ending in own)
            if "-" in own and (parts := _LOST_VOWEL.fullmatch(stem)):
                found += (vowel.join(parts.groups()) for vowel in "еоя")
    # Writers mostly put е for ё, and Пётр has it in no other case.
    dotted = [f"{name[:at]}ё{name[at + 1 :]}" for name in found for at in range(len(name)) if name[at] == "е"]
    return tuple(dict.fromkeys((*found, *dotted)))
