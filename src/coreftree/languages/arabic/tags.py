"""The Penn Arabic Treebank's full tags, such as DET+NOUN+CASE_DEF_NOM, as its reduced tags and UD morphology.

A model can then train on files with one tag set and run on files with the other.
"""

from __future__ import annotations

import re

from coreftree.languages.language import Features, format_features, table

# The reduced tag of a word's stem. The first pattern that matches one of its parts wins.
_STEMS = tuple(
    (re.compile(pattern), tag)
    for pattern, tag in {
        r"NOUN_PROP": "NNP", r"NOUN_NUM|NUM": "CD", r"NOUN(_QUANT|\.VN)?|ABBREV": "NN", r"ADJ.*": "JJ",
        r"[PI]V_PASS|VERB_PASSIVE": "VBN", r"PV|VERB_PERFECT|VERB|PSEUDO_VERB": "VBD",
        r"IV|VERB_IMPERFECT": "VBP", r"CV|VERB_IMPERATIVE": "VB", r"POSS_PRON.*": "PRP$",
        r"PRON.*|[PIC]VSUFF_DO.*": "PRP", r"DEM.*": "DT", r"(REL|INTERROG|EXCLAM)_PRON": "WP",
        r"(REL|INTERROG)_ADV": "WRB", r"ADV": "RB", r"PREP|SUB_CONJ": "IN", r"CONJ": "CC",
        r".*PART|FUT": "RP", r"INTERJ": "UH", r"DET": "DT",
        r"NO_FUNC|FOREIGN|LATIN|DIALECT|TYPO|PARTIAL": "NOFUNC",
    }.items()
)  # fmt: skip
_PRONOUN = re.compile(r"(?:PRON_|_DO:)([123]?)([MF]?)([SDP]?)$")
_SUFFIX = re.compile(r"NSUFF_(M|F)[A-Z]+_(S|D|P)")
_GENDERS = {"M": "Masc", "F": "Fem", "": ""}
_NUMBERS = {"S": "Sing", "D": "Dual", "P": "Plur", "": ""}
# NN says nothing of number, since it covers broken plurals too.
_REDUCED = table({
    "NNS NNPS": "Number=Plur", "PRP": "PronType=Prs", "PRP$": "Poss=Yes|PronType=Prs", "WP": "PronType=Rel",
})  # fmt: skip


def reduce_tag(tag: str) -> tuple[str, str]:
    parts = tag.split("+")
    reduced = next((name for pattern, name in _STEMS if any(map(pattern.fullmatch, parts))), None)
    if reduced is None:
        plain = tag.removeprefix("DT") or tag
        return plain, _REDUCED.get(plain, "")
    features: Features = {}
    if pronoun := _PRONOUN.search(tag):
        features = {"Person": pronoun[1], "Gender": _GENDERS[pronoun[2]], "Number": _NUMBERS[pronoun[3]]}
    elif suffix := _SUFFIX.search(tag):
        features = {"Gender": _GENDERS[suffix[1]], "Number": _NUMBERS[suffix[2]]}
        reduced += "S" * (reduced in ("NN", "NNP") and suffix[2] != "S")
    features["Definite"] = "Def" if "DET" in parts[:-1] else "Ind" if "CASE_INDEF" in tag else ""
    features["PronType"] = {"PRP": "Prs", "PRP$": "Prs", "WP": "Rel", "DT": "Dem"}.get(reduced, "")
    features["Poss"] = "Yes" * (reduced == "PRP$")
    return reduced, format_features(features)
