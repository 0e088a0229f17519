"""What the user knows beforehand: entities with their names, and who wrote the text."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from coreftree.errors import CoreftreeError
from coreftree.languages.language import table
from coreftree.parsing.tokens import tokenise
from coreftree.surface.columns import fold
from coreftree.surface.words import ORGANIZATION, PERSON, PLACE

_FIELDS = ("name", "aliases", "type", "gender", "id")
_OF_LINKING = ("confidence", "evidence", "members")
"""What `link` saves of an entity besides, so that its output can be given as known."""
_GENDERS = table({
    "male masculine man m he": "masculine", "female feminine woman f she": "feminine",
    "neuter it": "neuter", "nonbinary non-binary they": "nonbinary",
})  # fmt: skip
_TYPES = table({"per": PERSON, "org organisation company": ORGANIZATION, "loc location gpe": PLACE})
_EXAMPLE = 'Write {"name": "Norvale Inc.", "aliases": ["the Company"], "type": "organization"}.'


KnownItems = Iterable[Mapping[str, Any] | str]


class Known(NamedTuple):
    name: str
    aliases: tuple[str, ...] = ()
    type: str | None = None
    gender: str = ""
    id: str | int | None = None


def words_of(name: str) -> list[str]:
    return [name[start:end] for start, end in tokenise(name)]


class Wording(NamedTuple):
    """One of a known entity's names, without its article."""

    words: tuple[str, ...]
    article: bool


class KnownEntities:
    """A checked list, indexed once so that a long one costs a document no more than a short one."""

    def __init__(self, items: KnownItems = ()) -> None:
        if isinstance(items, str | bytes | Mapping) or not isinstance(items, Iterable):
            raise CoreftreeError(f"known cannot be a {type(items).__name__}", f"Give a list. {_EXAMPLE}")
        self.entities = tuple(dict.fromkeys(checked_entity(item, n) for n, item in enumerate(items, 1)))
        self.by_letters: dict[str, dict[Wording, dict[Known, None]]] = {}
        """Who has each wording, by its folded words run together, so that no tokeniser's cuts matter."""
        self.by_word: dict[str, list[tuple[Known, Wording]]] = {}
        self.beginnings: set[str] = set()
        ids: dict[str | int, Known] = {}
        for known in self.entities:
            if known.id is not None and ids.setdefault(known.id, known) is not known:
                raise CoreftreeError(
                    f"the known entities {ids[known.id].name!r} and {known.name!r} have the id {known.id!r}",
                    "Give each its own, or make the one an alias of the other.",
                )
            for name in dict.fromkeys((known.name, *known.aliases)):
                self._index(known, words_of(name))

    def _index(self, known: Known, words: list[str]) -> None:
        article = len(words) > 1 and words[0].lower() == "the"
        wording = Wording(tuple(words[article:]), article)
        folded = [word for word in map(fold, wording.words) if word[0].isalnum() or word in "&+#"]
        letters = "".join(folded)
        self.by_letters.setdefault(letters, {}).setdefault(wording, {})[known] = None
        # In a script without spaces, a token may end anywhere.
        self.beginnings.update(accumulate(folded if letters.isascii() else letters))
        for word in dict.fromkeys(folded):
            self.by_word.setdefault(word, []).append((known, wording))

    def __iter__(self) -> Iterator[Mapping[str, Any]]:
        return (known._asdict() for known in self.entities)

    def __bool__(self) -> bool:
        return bool(self.entities)

    def __reduce__(self) -> tuple[Any, ...]:
        return KnownEntities, (list(self),)


def checked_entity(item: Any, number: int) -> Known:
    def refuse(fault: str, remedy: str = _EXAMPLE) -> CoreftreeError:
        return CoreftreeError(f"known entity {number} {fault}", remedy)

    fields = {"name": item} if isinstance(item, str) else item
    if not isinstance(fields, Mapping):
        raise refuse("is neither a name nor an object with one")
    if unknown := [name for name in fields if name not in (*_FIELDS, *_OF_LINKING)]:
        raise refuse(f"has the field {unknown[0]!r}", f"The fields are {', '.join(_FIELDS)}.")
    name, aliases, kind, gender, id = map(fields.get, _FIELDS)
    kind, gender = (value.strip() if isinstance(value, str) else value for value in (kind, gender))
    aliases = [aliases] if isinstance(aliases, str) else aliases or ()
    if not _is_name(name):
        raise refuse("has no name")
    if not isinstance(aliases, list | tuple) or not all(map(_is_name, aliases)):
        raise refuse("has an alias that is not a name")
    if kind is not None and not isinstance(kind, str):
        raise refuse(f"has the type {kind!r}")
    if gender and str(gender).lower() not in _GENDERS:
        raise refuse(f"has the gender {gender!r}", "Give female, male, nonbinary or neuter.")
    if id is not None and type(id) not in (str, int):
        raise refuse(f"has the id {id!r}", "Give a string or a whole number.")
    gender = _GENDERS[str(gender).lower()] if gender else ""
    kind = (
        _TYPES.get(kind.lower(), kind.lower()) if kind else PERSON if gender not in ("", "neuter") else None
    )
    return Known(str(name), tuple(aliases), kind, gender, id)


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= 500 and any(map(str.isalnum, value))


class Background(NamedTuple):
    known: KnownEntities = KnownEntities()
    author: str | None = None

    @classmethod
    def of(cls, known: Any, author: Any) -> Background:
        if author is not None and not _is_name(author):
            raise CoreftreeError(f"the author cannot be {author!r}", "Give a name.")
        checked = known if isinstance(known, KnownEntities) else KnownEntities(() if known is None else known)
        return cls(checked, author)

    def or_author_of(self, meta: Mapping[str, Any]) -> Background:
        """With the `author` field of an input record, unless an author was given."""
        author = meta.get("author")
        return self._replace(author=author) if self.author is None and _is_name(author) else self
