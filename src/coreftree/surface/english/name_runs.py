"""Runs of words that may hold names. The parser often errs inside names, so capitals count for more."""

from __future__ import annotations

from coreftree.grammars.english.words import FUNCTION_WORDS
from coreftree.languages.language import words
from coreftree.languages.particles import PARTICLES
from coreftree.surface.columns import Columns
from coreftree.surface.english.words import (
    DATES,
    GREETINGS,
    HONORIFICS,
    PERSON_OF_PRONOUN,
    RANKS,
    ROLES,
    TYPE_OF_NOUN,
    is_common,
    is_given_name,
)
from coreftree.surface.words import (
    CLOSING_QUOTES,
    CLUB_FORMS,
    CORPORATE,
    LEGAL_FORMS,
    OPENING_QUOTES,
    ORGANIZATION,
    PERSON,
    PLACE,
)

LONGEST = 14
"""Tokens. A longer run of capitals is a heading or a list."""
_OPEN_CLASSES = frozenset({"PROPN", "NOUN", "ADJ", "VERB", "ADV", "X", "NUM", ""})
_OWNERS = words("people women men children king queen workers sheriff")
"""Their "'s" is inside a name, as in "People's Bank"."""
_SYMBOLS = words("* + ! @ · | # ™ ® © ℠")
_AMOUNTS = words("most more few fewer such certain various numerous")


def _is_initial(c: Columns, token: int) -> bool:
    return token in c.sentence_starts or c.words[token - 1] in (*OPENING_QUOTES, ":", "•", "-", "*", ">")


def _in_heading(c: Columns, token: int) -> bool:
    """Whether capitals tell nothing here."""
    sentence = c.sentence(token, 25)
    lower = [word for word in c.words[sentence.start : sentence.stop] if word.islower()]
    return not lower or (max(map(len, lower)) < 4 and c.words[sentence.stop - 1] not in (".", "?"))


def is_part(c: Columns, token: int) -> bool:
    """Whether the token can be a word of a name."""
    word, upos = c.words[token], c.upos[token]
    if not word[:1].isalnum() or (c.lower[token] in PERSON_OF_PRONOUN and upos != "PROPN"):
        return False
    if (c.lower[token] in GREETINGS and _is_initial(c, token)) or c.is_command(token):
        return False
    if word.istitle() and c.lower[token] in HONORIFICS and c.upos[token + 1] == "PROPN":
        return True  # The tagger may take "Miss" for a verb.
    if upos == "PROPN":
        # Chats and transcripts write names in lower case, but the tagger also takes common nouns for them.
        return not word.islower() or not (is_common(c, word) or word in PARTICLES or c.is_cased(token))
    if upos not in _OPEN_CLASSES or word.islower() or not word[0].isalpha():
        return False
    if c.lower[token] in FUNCTION_WORDS or (c.lower[token] in _AMOUNTS and _is_initial(c, token)):
        return False
    modifies = (
        (upos in ("ADJ", "NOUN") or c.deprels[token] == "amod")
        and c.upos[token + 1] == "PROPN"
        and c.heads[token] > token
    )
    if modifies or not _is_initial(c, token):
        return modifies or not _in_heading(c, token)
    # A sentence's first word has its capital anyway, so only its other occurrences tell.
    subject = c.tags[token] == "NN" and c.deprels[token].startswith("nsubj")
    plausible = subject or c.upos[token + 1] == "PROPN" or not is_common(c, c.lower[token])
    elsewhere = word in c.proper_words and upos != "ADJ" and plausible
    return elsewhere or not upos or (upos == "NOUN" and word.isupper() and not _in_heading(c, token))


def _ends_line(c: Columns, token: int) -> bool:
    """Whether a sentence, a heading or a row ends after the token. A line of wrapped prose does not count."""
    gap, word, following = c.gap(token), c.words[token], c.words[token + 1]
    if token + 1 not in c.sentence_starts:
        return "\t" in gap or gap.count("\n") > 1
    # The parser may end a sentence inside a name: at a symbol, or where there is no full stop.
    if not gap:
        return _SYMBOLS.isdisjoint((word, following))
    unfinished = (c.upos[token] == "PROPN" and word[-1] != ".") or c.lower[token] in HONORIFICS
    goes_on = gap == " " and following[0].isupper() and c.upos[token + 1] == "PROPN"
    return c.spaced or not (unfinished and goes_on)


def _fills_line(c: Columns, start: int, end: int) -> bool:
    """True of a signature above its job title. One word alone may be a name that a margin has cut."""
    whole = end - start > 1 or c.words[start - 1] == ","
    return whole and c.ends_line(start - 1) and c.ends_line(end - 1)


def run_end(c: Columns, start: int) -> int:
    end = start + 1
    while end < c.size and end - start <= LONGEST and not _ends_line(c, end - 1):
        if _fills_line(c, start, end) or not (step := _step(c, start, end)):
            break
        end += step
    return end


def _step(c: Columns, start: int, at: int) -> int:
    """How many more tokens, from `at`, belong to the name that began at `start`."""
    word, last = c.lower[at], c.lower[at - 1]
    if word in ("plc", "llc", "ltd", "inc"):
        return 1
    if at - start > 1 and last in LEGAL_FORMS and last not in ("company", "corporation") and word != ",":
        return int(word in LEGAL_FORMS and c.words[at].istitle())
    if is_part(c, at):
        return int(not _is_date_beside(c, start, at) and (word != last or at - start == 1))
    if c.words[at] in _SYMBOLS and not c.gap(at - 1) and c.gap(at) in ("", " ") and is_part(c, at + 1):
        return 2 * (not c.gap(at) or c.lower[at + 1] in CORPORATE)  # "E*Trade", "Canal+ Group"
    if word[:1].isdigit():
        return int(_is_numbered(c, start, at))
    if c.words[at] == "I":
        return int(c.upos[at] != "PRON" or last == "war")
    if c.words[at][:1].isupper() and c.words[at] not in ("OF", "FOR"):  # "Theresa May", "The Who"
        return int(c.heads[at] in range(start, at) and c.deprels[at] == "flat")
    if at + 1 in c.sentence_starts or "\n\n" in c.gap(at):
        return 0
    following, named = c.lower[at + 1], is_part(c, at + 1)
    if word in ("-", "–"):  # "Rolls-Royce", "MPEG-2", "Stoke-on-Trent"
        tight = c.spaced or not (c.gap(at - 1) or c.gap(at))
        if named or (word == "-" and (following.isdigit() or _is_syllable(c, start, at + 1))):
            return 2 * tight
        return 4 * (tight and len(following) < 5 and c.words[at + 2] == word and is_part(c, at + 3))
    if word == ",":
        abbreviated = following in LEGAL_FORMS and following not in ("company", "corporation", "co", "sa")
        abbreviated &= not (following in CLUB_FORMS and is_part(c, at + 2))  # "Leeds, FC Porto"
        suffix = following in ("jr", "sr") or c.words[at + 1] in ("S.A.", "D.C.", "DC")
        return 2 * ((abbreviated and not c.words[at + 1].islower()) or suffix)
    if word == "&" and at - start == 2 and is_given_name(c, c.lower[start]) and is_given_name(c, following):
        return 0  # "Ann Lee & Ben Hale", but "Lee & Hale"
    foreign = c.upos[at] in ("PROPN", "X") and word.isalpha() and not is_common(c, word)
    if word in ("&", "ben", "bint") or word in PARTICLES or foreign:
        if word in PARTICLES and (following in PARTICLES or following == "-") and is_part(c, at + 2):
            return 3
        return 2 * (named and c.upos[at] not in ("AUX", "VERB"))
    if word in ("of", "for", "on") and _takes_complement(c, at):
        return 2 if named else 3 * (following == "the" and is_part(c, at + 2))
    if word == "and" and named:
        return 2 * _is_one_body(c, start, at)
    if word in ("'s", "'") and named:
        members = word == "'" and is_common(c, last) and is_common(c, following)  # "the Miners' Union"
        return 2 * (members or last in _OWNERS or c.lower[at - 2] in ("st", "saint"))
    if c.words[at] in OPENING_QUOTES and named and c.words[at + 2] in CLOSING_QUOTES:
        return 4 * (is_part(c, at + 3) and last not in ROLES)  # Dominic "Mike" Ryba
    return 0


def _is_syllable(c: Columns, start: int, at: int) -> bool:
    """True of the end of "Ban Ki-moon", but not of "the Bill Clinton-era" or "Ann Lee-led"."""
    person = at - start == 3 and PERSON in c.types[start:at]
    modifier = c.upos[at] in ("VERB", "ADJ") or (c.upos[at + 1] in ("NOUN", "ADJ") and c.heads[at] > at)
    short = c.words[at].isalpha() and len(c.words[at]) < 6 and c.lower[at] != "like"
    return person and short and not modifier


def _is_date_beside(c: Columns, start: int, at: int) -> bool:
    """Whether a date and a name meet here, as in "told Anna Monday"."""
    if c.lower[at] in DATES and not start <= c.heads[at] < at:
        return c.lower[at].endswith("day") or c.lower[at + 1][:1].isdigit()
    return c.lower[at - 1] in DATES and c.lower[at - 1].endswith("day")


def _is_numbered(c: Columns, start: int, at: int) -> bool:
    """True of "Apollo 11", but not of a date, a row of figures or "gave Anna 20 dollars"."""
    attached = start <= c.heads[at] < at and c.deprels[at] in ("nummod", "flat", "dep", "compound")
    figure = c.words[at + 1].isdigit() or c.lower[at - 1] in DATES
    return attached and len(c.words[at]) < 4 and not figure


def _takes_complement(c: Columns, at: int) -> bool:
    """True of "Bank of", "Duke of" and "Centre for", but not of "Anna of" or "President of"."""
    last = c.lower[at - 1]
    if c.lower[at] != "of":
        bodies = last in ("center", "centre", "committee", "commission", "convention", "subcommittee")
        # "the League for Democracy", but "played in the League for Leeds"
        purpose = is_common(c, c.lower[at + 1]) or c.upos[at + 1] == "ADJ" or c.heads[c.heads[at]] == at - 1
        return bodies or (c.lower[at] == "for" and purpose and TYPE_OF_NOUN.get(last) == ORGANIZATION)
    if last in ROLES:
        return last in RANKS
    plain = PERSON not in (c.types[at - 1], c.types[at - 2]) and is_common(c, last)
    return last in TYPE_OF_NOUN or plain


def _is_one_body(c: Columns, start: int, at: int) -> bool:
    """True of "Food and Drug Administration" and "Ministry of Health and Welfare"."""
    end = at + 1
    while end < min(c.size, at + 5) and is_part(c, end):
        end += 1
    left, right = c.lower[start:at], c.lower[at + 1 : end]
    if right in (["company"], ["co"], ["sons"]):
        return True
    common = is_common(c, left[-1]) or c.upos[at - 1] == "ADJ"
    person = PERSON in c.types[start:at] and c.lower[start - 1] != "the"
    if left[-1] in TYPE_OF_NOUN or not common or person:
        return False
    if {"of", "for", "on"} & set(left):
        body = any(word in TYPE_OF_NOUN and word != "services" for word in right)
        return c.lower[end] not in ("of", "for") and not body
    return len(right) > 1 and TYPE_OF_NOUN.get(right[-1], PLACE) != PLACE and is_common(c, right[0])
