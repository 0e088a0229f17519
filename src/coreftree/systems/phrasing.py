"""A feature's phrase as a reader needs it: the mentions' own words for their roles, and words for tags."""

from __future__ import annotations

import re

from coreftree.document import Mention
from coreftree.document.excerpts import excerpt

_RELATIONS = {
    "nsubj": "subject", "obj": "object", "iobj": "indirect object", "obl": "oblique",
    "nmod": "noun modifier", "amod": "adjective", "nummod": "number", "acl": "clause", "appos": "apposition",
    "conj": "conjunct", "cop": "copula", "ccomp": "complement clause", "xcomp": "open complement",
    "advcl": "adverbial clause", "expl": "expletive", "advmod": "adverb", "csubj": "clausal subject",
}  # fmt: skip
_TAGS = {
    "NN": "singular noun", "NNS": "plural noun", "NNP": "name", "NNPS": "plural name", "PRP": "pronoun",
    "PRP$": "possessive pronoun", "DT": "determiner", "JJ": "adjective", "IN": "preposition", "CD": "number",
    "CC": "conjunction", "RB": "adverb", "MD": "modal", "POS": "possessive ending", "VB": "bare verb",
    "VBD": "past verb", "VBZ": "present singular verb", "VBP": "present verb", "VBG": "-ing verb",
    "VBN": "past participle", "``": "opening quote", "''": "closing quote", ",": "comma", ".": "full stop",
}  # fmt: skip
# A word of the text comes in quotes, and must stay as it is.
_RELATION = re.compile(rf"(?<![\w'\"])(?:{'|'.join(_RELATIONS)})(?![\w'\"])")
_TAG = re.compile(r"(\btag\b.* |\btagged )(\S+)$")
_ROLE = r"the (anaphor|antecedent|runner-up)"
_OWNED = re.compile(rf"{_ROLE}'s (.+?)(?= (?:is|are|has|does|also|begins|by|agree|clash|may|overlap)\b|$)")
_LONGEST = 24


def about_runner_up(phrase: str) -> str:
    """A phrase about an arc, said of the arc that lost."""
    return re.sub(r"\bthe two\b", "the anaphor and the runner-up", phrase).replace("antecedent", "runner-up")


def in_plain_words(phrase: str, anaphor: Mention, antecedent: Mention | None, rival: Mention | None) -> str:
    """Turn "the antecedent's grammatical role is nsubj" into "the grammatical role of “Anna” is subject"."""
    phrase = _RELATION.sub(lambda match: _RELATIONS[match[0]], phrase)
    phrase = _TAG.sub(lambda match: match[1] + _TAGS.get(match[2], match[2]), phrase)
    phrase = _OWNED.sub(r"the \2 of the \1", phrase)
    phrase = re.sub(r"\bthe two\b", "the anaphor and the antecedent", phrase)
    mentions = {"anaphor": anaphor, "antecedent": antecedent, "runner-up": rival}
    seen = [mention.text for mention in mentions.values() if mention]

    def words(match: re.Match[str]) -> str:
        if (mention := mentions[match[1]]) is None:
            return match[0]
        quoted = f'"{excerpt(mention.text, _LONGEST)}"'
        return f"{match[0]} {quoted}" if seen.count(mention.text) > 1 else quoted

    return re.sub(_ROLE, words, phrase)
