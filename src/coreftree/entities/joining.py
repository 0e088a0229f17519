"""Joining the forms of one name: repeats, surnames, short forms and acronyms."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field

from coreftree.entities.columns import Columns
from coreftree.entities.name_words import is_common, is_given_name
from coreftree.entities.referents import Key, Referent, Use
from coreftree.entities.short_names import acronyms, is_corporate_rest, is_parent_body, shortens_person
from coreftree.entities.types import context_votes, form_votes, head_noun
from coreftree.entities.words import (
    CAPITAL,
    CORPORATE,
    GENERATIONS,
    LEGAL_FORMS,
    ORGANIZATION,
    PERSON,
    PLACE,
    TYPE_OF_NOUN,
)

_MOST_RIVALS = 40
"""Longer names that a short one is tried against, so that a long list of Smiths costs linear time."""

_DESCENT = {("born", "to"), *((noun, "of") for noun in ("son", "daughter", "grandson", "nephew", "niece"))}


@dataclass(slots=True, eq=False)
class Form:
    """One spelling of a name. One from outside the text, such as a speaker's, has no uses."""

    key: Key
    referent: Referent
    uses: list[Use] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.uses[0].start if self.uses else -1


def group_forms(c: Columns, names: list[Use]) -> list[Form]:
    """Uses of one spelling share a referent, which gets their votes."""
    forms: dict[tuple[Key, str, int], Form] = {}
    bound = {use.key: use.referent for use in reversed(names) if use.referent and not use.rule}
    for use in names:
        # "Mr. Hale" and "Mrs. Hale" are two, and so are "John Hale" and "Mrs. John Hale".
        sex = use.sex if len(use.key) == 1 or use.title == "mrs" else ""
        place = use.key, sex, id(use.bearer) if use.rule else 0
        if place not in forms:
            referent = use.referent or (None if sex else bound.get(use.key)) or Referent(use.key)
            forms[place] = Form(use.key, referent)
            for name, weight in form_votes(c, use.key, use.text.isupper()):
                referent.root.votes[name] += weight
        form = forms[place]
        if use.referent:
            form.referent.absorb(use.referent)
        use.referent = form.referent
        form.uses.append(use)
        root = form.referent.root
        root.sex = root.sex or use.sex
        for name, weight in context_votes(c, use, len(form.uses)):
            root.votes[name] += weight
    _share_types(c, names)
    return list(forms.values())


def _share_types(c: Columns, names: list[Use]) -> None:
    """The names in a list are mostly of one type, which those that are surest of theirs tell."""
    by_token = {token: use for use in names for token in range(use.first, use.end)}
    for first, later in c.conjuncts.items():
        members = list(dict.fromkeys(by_token[t].bearer for t in (first, *later) if t in by_token))
        if len(members) > 1:
            total: Counter[str | None] = Counter()
            for member in members:
                total[member.type] += round(10 * min(member.lead, 3))
            if kind := total.most_common(1)[0][0]:
                for member in members:
                    member.votes[kind] += min(1.5, total[kind] / 20)


def join_short_forms(c: Columns, forms: list[Form]) -> None:
    """Longest first, so that each form meets all that it might be short for."""
    longer: defaultdict[str, list[Form]] = defaultdict(list)
    by_initials: defaultdict[str, list[Form]] = defaultdict(list)
    for form in sorted(forms, key=lambda f: (-len(f.key), -sum(map(len, f.key)), not f.referent.root.sex)):
        key = form.key
        if not key:
            continue
        word = min(key[-1:] + key[:1] if len(key) > 1 else key, key=lambda word: len(longer[word]) or 1 << 30)
        pool = dict.fromkeys([*longer[key[-1]][-_MOST_RIVALS:], *longer[word][-_MOST_RIVALS:]])
        fuller = [other for other in pool if _is_short_for(c, form, other)]
        if not fuller and len(key) == 1 and form.uses and form.uses[0].text.isupper():
            fuller = [f for f in by_initials[key[0]][-_MOST_RIVALS:] if _takes_acronym(form, f)]
        _join(c, form, fuller)
        if not (fuller and len(key) == 1):
            for word in set(key):
                longer[word].append(form)
        for initials in acronyms(key):
            by_initials[initials].append(form)


def _takes_acronym(short: Form, long: Form) -> bool:
    referent = long.referent.root
    if short.uses[0].rule or short.uses[0].defining:
        return False
    if len(short.key[0]) > 2:
        return True
    return referent.type != PERSON and (long.start < short.start or referent.type == PLACE)


def _is_short_for(c: Columns, short: Form, long: Form) -> bool:
    own, other = short.referent.root, long.referent.root
    key, full = short.key, long.key
    if own is other:
        return len(key) < len(full) and set(key) <= set(full)
    if (own.known and other.known) or (own.sex and other.sex and own.sex != other.sex):
        return False
    if key == full:
        return not (own.sex and not other.sex and len(key) > 1)
    if full == CAPITAL:
        return key == full[:1] and own.type != PERSON
    if short.uses and all(_is_of_a_kind(c, use) for use in short.uses):
        return False
    if is_corporate_rest(key, full):
        # Without a club's or a firm's context, "Leeds" is the city beside "Leeds FC".
        return own.type not in (PLACE, PERSON) or own.lead < 1.2 or not _is_place_or_person(c, short, long)
    if other.type == PERSON:
        if (
            len(key) == 1
            and key[0] in full[1:-1]
            and is_given_name(c, key[0])
            and full[-1] not in GENERATIONS
        ):
            return False  # a middle name
        if len(key) > 1 and _are_kin(c, short, long):
            return False
        return shortens_person(key, full) and _is_personal(c, key, long) and _can_be_person(c, short, long)
    if own.known or not c.english or any(word.isdigit() for word in full):
        return False
    return _shortens_thing(c, short, long)


def _is_of_a_kind(c: Columns, use: Use) -> bool:
    """True of "a Kuwaiti club" and "X is a Baseball Club", where the words are not short for a name."""
    if c.lower[use.first - 1] not in ("a", "an"):
        return False
    return c.upos[use.end] == "ADJ" or c.deprels[use.head] in ("root", "appos")


def _are_kin(c: Columns, short: Form, long: Form) -> bool:
    """True of "John Paul Hale, the son of John Hale": children are often named after their parents."""
    if len(short.uses) != 1 or not long.uses:
        return False
    first = short.uses[0].first
    if (c.lower[first - 2], c.lower[first - 1]) not in _DESCENT:
        return False
    # The child is the subject of that sentence, by name or by a pronoun.
    opening = c.sentence(first).start
    own = any(use.first == opening for use in long.uses[:_MOST_RIVALS])
    return own or (c.lower[opening] in ("he", "she") and long.start < opening)


def _is_personal(c: Columns, short: Key, long: Form) -> bool:
    """Whether what the longer name adds can be more of a person's name: not so "West" or "Tales"."""
    full = long.key
    if "and" in full:
        return False
    if not long.uses or long.referent.root.known or any(use.title for use in long.uses):
        return True
    if full[: len(short)] == short:
        last, tag = full[-1], c.tags[long.uses[0].end - 1]
        if len(short) > 1:
            return not (is_common(c, last) and (tag == "NNPS" or last in TYPE_OF_NOUN or last[-1] == "s"))
        return is_given_name(c, short[0]) or not is_common(c, last) or long.referent.root.lead > 3
    return is_given_name(c, full[0]) or not all(c.upos[use.start] == "ADJ" for use in long.uses)


def _is_place_or_person(c: Columns, short: Form, long: Form) -> bool:
    if short.referent.root.type == PERSON:
        return any(use.title for use in short.uses) or len(short.key) > 1
    return any(c.lower[use.first - 1] in ("in", "near", ",") for use in short.uses)


def _can_be_person(c: Columns, short: Form, long: Form) -> bool:
    own = short.referent.root
    if own.sex and not long.referent.root.sex:
        # "Mrs. Hale" is not "John Hale".
        given = c.look_up(long.key[0]).given
        if len(long.key) > 1 and given in ("masculine", "feminine") and given != own.sex:
            return False
    if short.uses and all(c.lower[use.first - 1] == "the" and _stands_alone(c, use) for use in short.uses):
        return False  # "the Khan", "the Hudson"
    if own.type in (PERSON, None) or not short.uses:
        return True
    places = sum(c.lower[use.first - 1] in ("in", "near", "the") for use in short.uses)
    return 2 * places < len(short.uses) and (len(short.key) == 1 or own.lead < 3)


def _stands_alone(c: Columns, use: Use) -> bool:
    return use.first == use.start and c.upos[use.end] not in ("NOUN", "ADJ", "PROPN")


def _shortens_thing(c: Columns, short: Form, long: Form) -> bool:
    own, other = short.referent.root, long.referent.root
    key, full = short.key, long.key
    while len(full) > max(1, len(key)) and full[-1] in LEGAL_FORMS and key[-1] not in LEGAL_FORMS:
        full = full[:-1]
    if len(key) > 2 and key[-1] in LEGAL_FORMS and full[-2:] == ("football", "club"):
        return key[:-1] == full[:-2]
    if len(key) == 2 and key[-1] == "fc":
        return full == (key[0], "football", "club")
    if len(key) >= len(full) or not short.uses or is_parent_body(key, full):
        return False
    later = short.start > long.start
    definite = any(c.lower[use.first - 1] == "the" for use in short.uses)
    generic = all(is_common(c, word) for word in key)
    if head_noun(key) == head_noun(full) and key in (full[-len(key) :], full[: len(key)]):
        # "the Labour Party" for "the British Labour Party", "the Broncos", "the Commission"
        plain = definite or (len(key) > 1 and other.type == ORGANIZATION and own.type == ORGANIZATION)
        return later and plain and (other.type != PLACE or (len(key) == 1 and key[0] in TYPE_OF_NOUN))
    if full in (("university", "of", *key), (*key, "university"), (*key, "college")):
        # One studies at Leeds, but lives in it.
        befores = {c.lower[use.first - 1] for use in short.uses}
        return own.type == ORGANIZATION or (later and "at" in befores and not befores & {"in", "near", ","})
    if key != full[: len(key)] or other.type != ORGANIZATION:
        return False
    # "Norvale" for "Norvale Pump Systems", but not "NASA" for "NASA Advisory Council"
    firm = long.key[-1] in LEGAL_FORMS
    if all(c.tags[use.end - 1] == "JJ" or c.upos[use.end - 1] == "ADJ" for use in short.uses):
        return False  # "Dutch rule", beside "Dutch Railways"
    if len(key) > 1 and key[-1] in TYPE_OF_NOUN:
        return False  # a whole name already, as "Marine Corps" is beside "Marine Corps Reserve"
    rest = full[len(key) :]
    if not all(word in CORPORATE or is_common(c, word) or (firm and word == "and") for word in rest):
        return False
    if own.type == PLACE or (generic and len(key) == 1 and own.type != ORGANIZATION and not firm):
        return False
    if own.type == PERSON and (len(key) > 1 or own.lead > 2.5 or (is_given_name(c, key[0]) and not firm)):
        return False
    return firm or (later and not short.uses[0].text.isupper())


def _join(c: Columns, short: Form, fuller: list[Form]) -> None:
    # The text's own names count before a known entity that it never names.
    fuller = [form for form in fuller if form.uses] or fuller
    candidates = list(dict.fromkeys(form.referent.root for form in fuller))
    own = short.referent.root
    if len(short.key) == 1 and len(candidates) > 1:
        # A word in the middle of a name is the last thing that a person is called by.
        outer = [f.referent.root for f in fuller if short.key[0] in (f.key[0], *f.key[-2:])]
        candidates = list(dict.fromkeys(outer)) or candidates
    if len(candidates) == 1:
        candidates[0].absorb(own)
    elif candidates and own not in candidates and not any(use.rule or use.defining for use in short.uses):
        _share_out(c, short, fuller, candidates)


def _share_out(c: Columns, short: Form, fuller: list[Form], candidates: list[Referent]) -> None:
    """A text keeps a surname that several bear for its main subject, until a paragraph turns to another.

    Any other short form goes to the bearer named last.
    """
    named = [use for form in fuller if form.referent.root in candidates for use in form.uses[:200]]
    if not named:
        return
    first = min(named, key=lambda use: use.start).bearer
    subject = latest = None
    subjects: set[Referent] = set()
    own, people, settled = set(short.uses), first.type == PERSON, False
    for use in sorted((*named, *short.uses), key=lambda use: use.start):
        if use in own:
            use.referent, settled = (subject if people else latest) or first, subject is not None
            use.rivals = () if people and len(subjects) == 1 and latest is not subject else tuple(candidates)
            continue
        latest = use.bearer
        if c.deprels[use.head].startswith(("nsubj", "root")):
            subjects.add(latest)
            subject = latest if not settled or "\n" in c.gap(use.first - 1) else subject
