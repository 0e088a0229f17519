"""What rewriting, quotations and pseudonyms need of the European languages that the bundled models read."""

from __future__ import annotations

from typing import Any

from coreftree.languages.language import table, words

_SPEECH_VERBS = {
    "Dutch": "zei zegt vroeg vraagt antwoordde riep vertelde vervolgde aldus",
    "French": "dit disait demanda demande répondit répond reprit ajouta déclaré ajouté explique",
    "German": "sagte sagt fragte fragt antwortete erwiderte rief erklärte meinte",
    "Italian": "disse dice detto chiese rispose gridò aggiunse dichiarato",
    "Norwegian": "sa sier seier spurte spør svarte svarer ropte forteller",
    "Portuguese": "disse diz perguntou respondeu gritou afirmou acrescentou",
    "Russian": "сказал сказала говорит спросил спросила ответил ответила заявил заявила",
    "Spanish": "dijo dice preguntó respondió contestó exclamó afirmó añadió",
}


def _facts(name: str, conjunction: str, pronouns: dict[str, str], **others: Any) -> dict[str, Any]:
    return {
        "name": name,
        "conjunction": conjunction,
        "subject_pronouns": table(pronouns),
        "inflects_names": False,
        "capitals_mark_names": True,
        "speech_verbs": words(_SPEECH_VERBS[name]),
        **others,
    }


_NORWEGIAN = _facts("Norwegian", "og", {"han hun ho": "Sing", "de dei": "Plur"})
EUROPEAN = {
    "de": _facts(
        "German",
        "und",
        {"er es": "Sing", "sie": ""},
        capitals_mark_names=False,
        name_adjectives=words("sch sche schem schen scher sches"),
    ),
    "es": _facts("Spanish", "y", {"él ella": "Sing", "ellos ellas": "Plur"}),
    "fr": _facts("French", "et", {"il elle": "Sing", "ils elles": "Plur"}),
    "it": _facts("Italian", "e", {"lui lei egli ella esso essa": "Sing", "loro essi esse": "Plur"}),
    "nl": _facts("Dutch", "en", {"hij": "Sing", "zij ze": ""}),
    "pt": _facts("Portuguese", "e", {"ele ela": "Sing", "eles elas": "Plur"}),
    "ru": _facts("Russian", "и", {"он она оно": "Sing", "они": "Plur"}, inflects_names=True),
    **dict.fromkeys(("no", "nb", "nn"), _NORWEGIAN),
}
"""Fields of `Language`, by code."""
