"""What speaks for or against joining a chain. A feature is a phrase, which explanations show as it is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator

from coreftree.decoding.clusters import Alternative, PartialCluster, Row
from coreftree.surface.comparison import CONFLICTS, MATCHES, RELATIONS, relation
from coreftree.surface.reader import Reader
from coreftree.surface.spans import NameSpan, TypeVotes
from coreftree.surface.words import ORGANIZATION, PERSON, PLACE

RANKS = {name: rank for rank, name in enumerate(RELATIONS)}
_SAME = MATCHES[:2]
_SURE = 2.0
"""The margin in votes from which a type counts as sure."""
_REMEMBERED = 40
_SEXES = ("masculine", "feminine")
_WIVES, _UNMARRIED = ("mrs", "madame", "mme", "lady"), ("miss", "mademoiselle", "mlle")


def relations(
    name: NameSpan, cluster: PartialCluster, shortens: Callable[[str, str], bool] | None
) -> list[tuple[str, NameSpan, Row | None]]:
    """How a name relates to each of a chain's, the closest first."""
    found, kind = [], cluster.type[0]
    for other, row in cluster.names.values():
        longer = name.type if len(name.key) > len(other.key) else kind
        how = relation(name.key, other.key, personal=longer in (PERSON, None))
        last_letter = (name if len(name.key) == 1 else other).text.rstrip(".")[-1:]
        if how == "an acronym" and not last_letter.isupper():
            how = "unrelated"
        if (
            shortens
            and how not in MATCHES
            and shortens(*sorted(map("".join, (name.key, other.key)), key=len))
        ):
            how = "the name without its legal form"
        found.append((how, other, row))
    return sorted(found, key=lambda one: (RANKS[one[0]], one[1].title != name.title))


def name_features(
    row: Row,
    name: NameSpan,
    cluster: PartialCluster,
    found: list[tuple[str, NameSpan, Row | None]],
    *,
    typed: bool,
    headed: bool,
) -> Iterator[str]:
    """`typed` says that the document has entity types: only then is a name without one suspect.

    `headed` says that the chain was last mentioned in a heading, where names are cut short.
    """
    if not found:
        pronouns = all(other.pronoun or other.quotation for other in cluster.rows[:9])
        yield f"a name for a chain with {'only pronouns' if pronouns else 'a noun'}"
        return
    if clash := title_clash(name, cluster):
        yield clash
        return
    (how, other, earlier), kind = found[0], cluster.type[0]
    untyped = "name without a type" if typed else "name"
    sort = kind if kind in (PERSON, ORGANIZATION, PLACE) else "thing" if kind else untyped
    yield f"the name is {how}"
    yield f"the name is {how}, for a {sort}"
    if how not in MATCHES:
        if name.title and other.title:
            yield "both have a title, and the names differ"
        # "Sheriff Lee" may be "Kerry Lee", but a word that shows a gender is surely a given name.
        if how in CONFLICTS and earlier and row.gender in _SEXES and earlier.gender in _SEXES:
            yield f"the name is {how}, and both show a gender"
            if row.gender != earlier.gender:
                yield f"the name is {how}, and shows another gender"
        if sum(bool(member.name) for member in cluster.rows[-_REMEMBERED:]) > 2:
            yield f"a new name for a {sort} that has been named several times"
        return
    match = (
        "the name is repeated"
        if how in _SAME
        else f"a {'person' if kind == PERSON else 'thing'}'s name is varied"
    )
    short, long = sorted((name, other), key=lambda one: len(one.key))
    if conflict := next((one for one, _, _ in found if one in CONFLICTS), ""):
        yield f"the chain also has a name with {conflict}"
    if len(name.key) > len(other.key):
        yield f"{match}, and longer than {'in the heading' if headed else 'before'}"
    if len(short.key) < len(long.key):
        rest = [word for word in long.key if word not in short.key]
        if all(word in long.generic for word in rest):
            yield f"the name is {how}, and the other words are common nouns"
        if len(short.generic) == len(short.key):
            yield f"the name is {how}, and only common nouns"
        if len(short.key) > 1:
            yield f"the name is {how}, and has several words"
            if short.generic and long.key[-1] in set(long.generic) - set(short.key):
                yield f"the name is {how}, and the longer one ends in a noun of its own"
    if kind != name.type and PLACE in (kind, name.type) and {kind, name.type} & {PERSON, ORGANIZATION}:
        yield f"the name is that of a {name.type}, and the chain is a {kind}"
    here, sure_here = TypeVotes(name.votes).winner()
    if kind and here and here != kind:
        yield f"{match}, but {'clearly' if sure_here > 1 else 'perhaps'} of another type here"
    yield from (f"{match} {context}" for context in name.context)
    if kind == PERSON or name.title:
        yield from _title_features(row, name, cluster)


def bracket_features(name: NameSpan, before: NameSpan) -> Iterator[str]:
    """For the "FSB" of "Federal Security Service (FSB)", but also the "PDF" of "Annual Review (PDF)"."""
    yield "the name is in brackets after the chain's"
    if name.text.isupper() == before.text.isupper():
        yield f"the name in brackets is {relation(name.key, before.key, personal=False)}"
        return
    short, long = (name, before) if name.text.isupper() else (before, name)
    letters = Counter("".join(short.key))
    shared = (letters & Counter(word[0] for word in long.key)).total()
    amount = "most" if 2 * shared > letters.total() else "some" if shared else "none"
    yield f"{amount} of its letters are the other name's initials"
    if len(long.key) < 3:
        yield "the name that it would abbreviate has one or two words"


def title_clash(name: NameSpan, cluster: PartialCluster) -> str:
    """The feature by which a name's title sets it apart from a chain, or ""."""
    if not name.gender or not (gender := cluster.stated_gender):
        return ""
    if name.gender != gender:
        return "the title has another gender"
    titles = {name.title, cluster.titled.title if cluster.titled else ""}
    apart = not titles.isdisjoint(_WIVES) and not titles.isdisjoint(_UNMARRIED)
    return "one title is a wife's, and the other an unmarried woman's" * apart


def _title_features(row: Row, name: NameSpan, cluster: PartialCluster) -> Iterator[str]:
    titled, gender = cluster.titled, cluster.stated_gender
    title = titled.title if titled else ""
    if name.gender and gender and name.title != title:
        yield "the title is another of the same gender"
    if (name.title in _WIVES) != (title in _WIVES):
        yield "only one has a married woman's title"
    # Men go by their bare surnames far more often than women do.
    if not name.title and row.gender != gender and titled and titled.key[-1:] == name.key:
        yield f"a bare surname for a chain whose title is {gender}"


def agreement_features(row: Row, cluster: PartialCluster) -> Iterator[str]:
    """Clashes of gender, number and type with the whole chain."""
    name, genders = row.name, cluster.genders
    gender = (name and name.gender) or row.gender
    what = "the pronoun" if row.pronoun else "the noun"
    if name:
        what = "the title" if name.gender else "the name"
    if row.pronoun == "they":
        if any(genders.get(one) for one in _SEXES) and not genders.get("plural"):
            yield 'a plural pronoun for a chain with "he" or "she"'
        return
    if not gender or row.pronoun not in ("", "third"):
        return
    usual = max((*_SEXES, "neuter"), key=lambda one: genders.get(one, 0))
    if genders.get(usual, 0) > genders.get(gender, 0):
        yield f"{what} has another gender than the chain's pronouns"
    if (stated := cluster.stated_gender) and stated != gender:
        yield f"{what} has another gender than the chain's title"
    elif not stated and gender in _SEXES and cluster.names:
        guessed = {named.gender for other, named in cluster.names.values() if named and len(other.key) > 1}
        if gender not in guessed and not guessed.isdisjoint(_SEXES):
            yield f"{what} has another gender than the chain's given name"
    if row.pronoun and cluster.names:
        kind, margin = cluster.type
        if margin >= _SURE and (kind == PERSON if gender == "neuter" else kind in (ORGANIZATION, PLACE)):
            yield f"a {gender} pronoun for a {kind}"


def kind_of(row: Row) -> str:
    if row.pronoun in ("I", "we", "you", "they"):
        return f'"{row.pronoun}"'
    return "a pronoun" if row.pronoun else "a description"


def mention_features(row: Row, cluster: PartialCluster, surface: Reader) -> Iterator[str]:
    """Those of a pronoun or a description."""
    c = surface.columns
    if row.head in surface.index.at:
        yield "the mention is a part of a longer name"
    own = cluster.speaker and cluster.speaker.speaker == c.speaker(row.head)[0]
    if own and row.pronoun in ("third", "you"):
        yield f"{kind_of(row)} is said by the chain's own speaker"
    if not row.pronoun and cluster.names and cluster.type[0] == PERSON:
        yield "a description for a named person"
        if category := c.entry(row.head).category:
            yield f"a noun of the class {category} for a named person"


def rank_matches(options: list[Alternative], surface: Reader) -> None:
    """Among several chains that a name matches, mark those that a reader thinks of first."""
    rivals = [
        (option, cluster, cluster.last) for option in options if (cluster := option.cluster) and cluster.last
    ]
    if len(rivals) < 2:
        return
    for option, _, _ in rivals:
        option.add("other chains match the name too")
    max(rivals, key=lambda one: one[2].start)[0].add("of those, it was mentioned last")
    subjects = [
        one
        for one in rivals
        if any(surface.columns.deprels[row.head].startswith("nsubj") for row in one[1].rows[-5:])
    ]
    for option, _, _ in subjects if len(subjects) < len(rivals) else ():
        option.add("of those, it has lately been a subject")
    min(rivals, key=lambda one: one[1].position)[0].add("of those, it was named first")
