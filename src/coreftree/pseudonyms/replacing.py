"""`Result.rewrite(replace=...)`."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence

from coreftree.document import Document
from coreftree.document.structure import Cover
from coreftree.entities.entity import Entity
from coreftree.errors import CoreftreeError
from coreftree.languages import Language
from coreftree.linking.names import read_name
from coreftree.pseudonyms.changes import Concealer, names_of
from coreftree.pseudonyms.edges import with_whole_names
from coreftree.pseudonyms.vocabulary import Vocabulary
from coreftree.rewriting.rewritten import Edit, Rewritten

Replace = Callable[[Entity], str | None]


def with_pseudonyms(
    document: Document,
    entities: Sequence[Entity],
    language: Language,
    replace: Replace,
    edits: Iterable[Edit],
    protected: Cover,
) -> Rewritten:
    """The text with the names that `replace` gives, and with those other `edits` that touch none of them."""
    if not callable(replace):
        remedy = 'Give a function, such as `lambda entity: "X" if entity.type == "person" else None`.'
        raise CoreftreeError(f"replace cannot be a {type(replace).__name__}", remedy)
    pseudonyms = {n: given for n, entity in enumerate(entities) if (given := replace(entity)) is not None}
    if wrong := [given for given in pseudonyms.values() if not isinstance(given, str)]:
        raise CoreftreeError(f"replace gave {wrong[0]!r}", "Let it give a string, or None to keep the name.")
    whole = with_whole_names(document.text, entities, language)
    hidden = [(n, whole[n]) for n in pseudonyms if whole[n].named]
    vocabulary = Vocabulary()
    for n, entity in hidden:
        for name in names_of(entity):
            vocabulary.add(n, name, person=entity.type == "person")
    concealer = Concealer(vocabulary, pseudonyms, hidden, language)
    kept = [e for n, e in enumerate(entities) if n not in pseudonyms and _is_another(e, hidden)]
    changes = concealer.changes(document, [(name.start, name.end) for e in kept for name in e.names])
    changes = [change for change in changes if not protected.overlaps(*change[:2])]
    others = concealer.beside(document, changes, edits, [entity.name for entity in kept])
    return Rewritten.apply(document.text, sorted([*changes, *others]))


def _is_another(entity: Entity, hidden: Sequence[tuple[int, Entity]]) -> bool:
    """Ben Kowal stays who he is when only Marta Kowal is replaced, but a lone "Kowal" may be her."""
    if entity.type != "person" or not entity.named:
        return False
    own = set(read_name(entity.name, True).words)
    others = (set(read_name(other.name, True).words) for _, other in hidden)
    return len(own) > 1 and not any(own <= words or words <= own for words in others)
