"""All that linking keeps of a document's named entities, in columns of a few hundred bytes an entity."""

from __future__ import annotations

import hashlib
from array import array
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from coreftree.document import Document
from coreftree.entities.entity import Entity
from coreftree.linking.context import CAST, NEAR, OWN, TOPIC, row, stem
from coreftree.linking.names import KeyedName, offered, read_name
from coreftree.linking.tables import tables
from coreftree.linking.words import language_of

_WINDOW, _WINDOWS = 60, 6
_EVERYDAY = 8
GENDERS = {"Masc": 1, "Fem": -1}


class NameForm(NamedTuple):
    """How a document names an entity. Many profiles share one."""

    name: str
    type: str | None
    aliases: tuple[str, ...]

    @property
    def person(self) -> bool:
        return self.type == "person"

    @property
    def main(self) -> KeyedName:
        return read_name(self.name, self.person)

    @property
    def is_generic(self) -> bool:
        """Whether it is an everyday noun, such as "Police", which names another body in each country."""
        name = self.main
        if self.type != "organization" or len(name.words) != 1 or name.is_acronym:
            return False
        return name.key in tables().common and tables().rarity.get(stem(name.key), 15) <= _EVERYDAY

    @property
    def others(self) -> list[KeyedName]:
        """The aliases that say something of their own. A mere part of the name does not.

        The exception is a person's full name within a longer one, which has run on into a headline.
        """
        parts = offered(self.main, self.person)
        names = (read_name(alias, self.person) for alias in self.aliases)
        return [
            name
            for name in names
            if (name.key and name.key not in parts) or (self.person and name.spaced and len(name.words) > 1)
        ]


def fingerprint(text: str) -> bytes:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


def mark_of(text: bytes, name: str, repeat: int = 0) -> int:
    """Tells one entity of the text with this fingerprint from all others, wherever the text stands."""
    return int.from_bytes(fingerprint(f"{text.hex()} {repeat} {name}")[:8])


def _is_name(alias: str) -> bool:
    """A term such as "the Company" means something else in the next document."""
    first = alias.partition(" ")[0]
    language = language_of(alias)
    word = language.normalise(first)
    return not alias.islower() and word not in language.determiners and word not in language.pronouns


def _gender(entity: Entity, name: KeyedName) -> int:
    language = language_of(entity.name)
    said = [language.pronouns.get(language.normalise(mention.text), "") for mention in entity.mentions[:50]]
    vote = sum(sign for features in said for gender, sign in GENDERS.items() if f"={gender}|" in features)
    return GENDERS.get(name.gender) or (vote > 0) - (vote < 0)


class Profiles:
    """A profile stands for one named entity of one document, or for a sample that an earlier run saved."""

    def __init__(self) -> None:
        self.forms: list[NameForm] = []
        self._numbers: dict[NameForm, int] = {}
        self._form, self._text, self._gender, self._mark = array("i"), array("i"), array("b"), array("Q")
        self._near, self._own, self._topic, self._cast = (array("I") for _ in range(4))

    def __len__(self) -> int:
        return len(self._form)

    def add_document(self, document: Document, entities: Sequence[Entity]) -> list[Entity]:
        """Gives back the entities that got a profile, in the order of their profiles."""
        named = [e for e in entities if (e.named or e.id is not None) and read_name(e.name, False).key]
        self._add_text(
            row([_prose(document, 0, len(document.text))], TOPIC),
            row([e.name for e in named for _ in e.mentions[:4]], CAST),
        )
        print_, repeats = fingerprint(document.text), Counter[str]()
        for entity in named:
            form = NameForm(entity.name, entity.type, tuple(filter(_is_name, entity.aliases)))
            own = row([entity.name], OWN)
            around = [_around(document, m.start, m.end) for m in entity.mentions[:_WINDOWS]]
            gender = _gender(entity, form.main) if form.person else 0
            mark = mark_of(print_, entity.name, repeats[entity.name])
            self._add(form, gender, mark, own, row(around, NEAR, own))
            repeats[entity.name] += 1
        return named

    def sample(self, profile: int) -> list[int]:
        """A profile's gender and context, from which `add_sample` makes it again."""
        text = self._text[profile]
        return [
            self._gender[profile] + 1,
            *self._topic[text * TOPIC : (text + 1) * TOPIC],
            *self._cast[text * CAST : (text + 1) * CAST],
            *self._near[profile * NEAR : (profile + 1) * NEAR],
        ]

    def add_sample(self, form: NameForm, mark: int, sample: Sequence[int]) -> None:
        gender, *terms = sample
        self._add_text(terms[:TOPIC], terms[TOPIC:-NEAR])
        self._add(form, gender - 1, mark, row([form.name], OWN), terms[-NEAR:])

    def _add_text(self, topic: list[int], cast: list[int]) -> None:
        self._topic.extend(topic)
        self._cast.extend(cast)

    def _add(self, form: NameForm, gender: int, mark: int, own: list[int], near: list[int]) -> None:
        if form not in self._numbers:
            self._numbers[form] = len(self.forms)
            self.forms.append(form)
        self._form.append(self._numbers[form])
        self._text.append(len(self._topic) // TOPIC - 1)
        self._gender.append(gender)
        self._mark.append(mark)
        self._own.extend(own)
        self._near.extend(near)

    def columns(self) -> ProfileColumns:
        """Views without copies, so no profile can be added while they live."""
        types = sorted({form.type or "" for form in self.forms} - {"", "person", "place"})
        number = {name: n for n, name in enumerate(["", "person", "place", *types])}
        names = (form.main for form in self.forms)
        sizes = np.array([(len(n.words) == 1, n.spaced and len(n.key) < 3) for n in names], bool).reshape(
            -1, 2
        )
        return ProfileColumns(
            form=np.asarray(self._form),
            text=np.asarray(self._text),
            gender=np.asarray(self._gender),
            mark=np.asarray(self._mark),
            own=np.asarray(self._own).reshape(-1, OWN),
            near=np.asarray(self._near).reshape(-1, NEAR),
            topic=np.asarray(self._topic).reshape(-1, TOPIC),
            cast=np.asarray(self._cast).reshape(-1, CAST),
            kind=np.array([number[form.type or ""] for form in self.forms], np.int32),
            bare=sizes[:, 0],
            tiny=sizes[:, 1],
            generic=np.array([form.is_generic for form in self.forms], bool),
        )


UNTYPED, PERSON, PLACE = range(3)


class ProfileColumns(NamedTuple):
    form: NDArray[np.int32]
    text: NDArray[np.int32]
    gender: NDArray[np.int8]
    mark: NDArray[np.uint64]
    own: NDArray[np.uint32]
    near: NDArray[np.uint32]
    topic: NDArray[np.uint32]
    """One row for each text, as is `cast`."""
    cast: NDArray[np.uint32]
    kind: NDArray[np.int32]
    """The number of each form's type."""
    bare: NDArray[np.bool_]
    """Whether each form's name is a single word."""
    tiny: NDArray[np.bool_]
    """Whether it has just one or two letters."""
    generic: NDArray[np.bool_]


def _prose(document: Document, start: int, end: int) -> str:
    """Markup would make all the pages of a site look alike."""
    structure = document.own_structure
    marked_up = structure is not None and structure.markup not in (None, "text")
    return structure.prose_between(start, end) if structure and marked_up else document.text[start:end]


def _around(document: Document, start: int, end: int) -> str:
    """A mention with its neighbours, less the words that the window's edges would cut."""
    first, last = max(0, start - _WINDOW), min(end, start + 3 * _WINDOW) + _WINDOW
    window = _prose(document, first, min(last, len(document.text)))
    window = window.split(" ", 1)[-1] if first else window
    return window.rsplit(" ", 1)[0] if last < len(document.text) else window
