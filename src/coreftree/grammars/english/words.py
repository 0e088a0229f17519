"""Closed classes of English words."""

from coreftree.languages.language import words

THIRD_PERSON = words("he him his she her hers it its they them their theirs")
PERSONAL = THIRD_PERSON | words(
    "i me my mine we us our ours you your yours thou thee thy 'em myself ourselves yourself yourselves "
    "himself herself itself themselves themself"
)
GENITIVES = words("'s '")
DEFINITE = words("the this that these those")
PREPOSITIONS = words(
    "about after against as at before between by during for from in into like near of on over through to "
    "under until with within without"
)
FUNCTION_WORDS = DEFINITE | PERSONAL | words("a an all both some many several other")
ADVERBS = words("not n't never also just already always still often really only even now then all both")
KIN = words("mom mum mama mommy mummy dad papa daddy grandma grandpa granny mother father")
"""Without an article they serve as names."""
FLOATING = words("all both each two three")
BE = words("is are was were 's 're be been")
POINTING = words("this that these those there")
_ORDINALS = {
    "former": 0,
    "first": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "fifth": 4,
    "latter": -1,
    "last": -1,
}


def ordinal(words: list[str]) -> int | None:
    """The index that a phrase such as "the latter" or "the second one" picks from a list."""
    picks = len(words) > 1 and words[0] == "the" and words[2:] in ([], ["one"], ["option"], ["'s"])
    return _ORDINALS.get(words[1]) if picks else None
