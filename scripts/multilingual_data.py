"""The labelled documents that `xx-accurate` and `xx` learn from."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import english_data
import model_labelled

import coreftree
from coreftree import Document
from coreftree.parsing.units import with_units

LANGUAGES = ("zh", "ar", "de", "es", "fr", "ru", "it", "pt", "nl")
SOURCES = [
    model_labelled.OTHER_SOURCE,
    model_labelled.ENGLISH_SOURCE,
    *map(english_data.SOURCES.get, ("gum", "entities")),
    "For tags only: UD Chinese GSDSimp (CC BY-SA 4.0), UD Chinese PUD and Arabic PUD (CC BY-SA 3.0), and "
    "Spanish AnCora from CorefUD's dev set (Recasens & Martí 2010; CC BY 4.0)",
]
_TREEBANKS = ("zh_gsdsimp-dev", "zh_gsdsimp-test", "zh_pud-test", "ar_pud-test")
_SPANISH_DOCUMENTS = 60


def others(data: Path) -> list[Document]:
    """The model-labelled texts that are not in English."""
    documents = model_labelled.read(data, *LANGUAGES, "written-zh", "written-ar")
    return [model_labelled.with_names(with_units(document)) for document in documents]


def english(data: Path) -> list[Document]:
    """The front end's tags teach the tagger. Long texts are auxiliary, so each is read once, early on."""
    texts, _ = model_labelled.english(data, own=False)
    labelled = list(map(model_labelled.with_names, english_data.parsed(texts)))
    ontogum = english_data.ontogum(data, "train")
    typed = map(english_data.with_types, ontogum, english_data.gum_entities(data, ontogum))
    return [
        one
        if one.id.startswith(("identity", "chats")) or one.names
        else replace(one, meta={"guidelines": "english"})
        for one in (*labelled, *typed)
    ]


def treebanks(data: Path) -> list[Document]:
    documents = [one for name in _TREEBANKS for one in coreftree.read(data / "ud" / f"{name}.conllu.gz")]
    spanish = coreftree.read(data / "corefud" / "es_ancora-dev.conllu.gz")[:_SPANISH_DOCUMENTS]
    return documents + [document.with_chains(()) for document in spanish]


def dev(data: Path) -> list[Document]:
    return model_labelled.read(data, "zh", "ar", "de", "es", "fr", "ru", split="dev")
