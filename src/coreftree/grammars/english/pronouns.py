"""How an English pronoun is used: in a set phrase that takes no name, as an owner or as an object."""

from __future__ import annotations

import re
from itertools import takewhile

from coreftree.grammars.english.words import BE, DEFINITE, FLOATING, PREPOSITIONS
from coreftree.grammars.neutral import Grammar
from coreftree.languages.language import words

# After a possessive these make a reflexive, an idiom or a title, in which no name can stand.
_BOUND = words("entirety majesty highness holiness excellency lordship ladyship")
_OWN_IDIOMS = words("accord volition right way free")
_NOUNS_IN_LY = words("family belly reply ally supply folly rally assembly lily jelly bully monopoly")
_IDIOMS = words("best utmost way")
# Set phrases whose "it" stands for nothing, however near a likely antecedent is.
_EMPTY_IT = re.compile(
    r"(?:when it (?:comes|came) to|as it (?:turn\w* out|happen(?:s|ed) ,|were)|(?:damn|dang|darn) it"
    r"|(?:mak\w+|made) it (?:to|home|through|back)|(?:tak\w+|took) it easy|\S* it all"
    r"|(?:lov|lik|hat)\w+ it (?:here|there|when)|(?:find\w*|found) it \w+ to) "
)
_ASKS_THE_TIME = re.compile(
    r"what (?:time|day|date|month|year|season)(?: of \w+(?: \w+)?)? (?:(?:is|was) IT|IT (?:is|was)) "
    r"(?:\W|$|(?:now|right|today|tomorrow|there|here|over|in|for|where|when) )"
)
_NEVER_POSSESSED = (
    PREPOSITIONS
    | DEFINITE
    | words(
        "a an and or but so if because when while how what why where whether up down out off away again too "
        "here there yesterday today tomorrow now some any my your his her our their it is was"
    )
)
_TWO_OBJECTS = words(
    "give gives gave given giving show shows showed shown tell tells told send sends sent offer offered "
    "hand handed bring brought buy bought teach taught ask asked wish wished cost costs owe owed pay "
    "paid lend lent promise promised deny denied grant granted serve served"
)
_GIVING = words("give gives gave given giving")
_NOT_HER = words("i you he it we they this that which")
_SECOND_COMPLEMENT = words("to away back up a an the some")
_OBJECT_AND_VERB = words("make makes made let lets help helps helped see saw hear heard watch watched")


def is_fixed(grammar: Grammar, token: int) -> bool:
    word, before, after = grammar.lower(token), grammar.lower(token - 1), grammar.lower(token + 1)
    if grammar.relation(token) in ("expl", "reparandum", "fixed") or after in ("who", "whom", word):
        return True
    if word in ("he", "she", "they") and after in ("—", "--") and grammar.governor(token) < token + 2:
        return True  # broken off
    if word == "it" and _EMPTY_IT.match(" ".join(map(grammar.lower, range(token - 1, token + 3))) + " "):
        return True
    if word == "it" and (_takes_time(grammar, token) or _asks_the_time(grammar, token)):
        return True
    if any(grammar.lower(token + s) in ("or", "/") and grammar.is_personal(token + 2 * s) for s in (-1, 1)):
        return True  # "he or she"
    if (word == "them" and after in FLOATING) or (before in ('"', "“", "‘") and after in ('"', "”", "'")):
        return True
    if (
        grammar.word(token).istitle()
        and not grammar.is_initial(token)
        and before != ","
        and "\n" not in grammar.gap(token - 1)
    ):
        return True  # in a title
    if before in ("there", "here") and after in BE and grammar.is_punctuation(token + 2):
        return True
    verb = token - 2 if before in ("n't", "not") else token - 1
    asked = grammar.upos(verb) == "AUX" or grammar.lower(verb) in BE | {"do", "does", "did"}
    return asked and grammar.lower(verb - 1) == "," and after in ("?", ".", "not")  # "..., isn't it?"


def _takes_time(grammar: Grammar, token: int) -> bool:
    """True of the empty "it" in "How long does it take to heal?" and "It took a year to build"."""
    if grammar.lower(token + 1) not in ("take", "takes", "took"):
        return False
    later = range(token + 2, min(token + 8, grammar.sentence(token).stop))
    return any(grammar.lower(t) == "to" and grammar.tag(t + 1) == "VB" for t in later)


def _asks_the_time(grammar: Grammar, token: int) -> bool:
    """True of "What time is it?" and "what day it is", but not of "What day is it celebrated?"."""
    around = range(max(token - 6, grammar.sentence(token).start), token + 4)
    return bool(
        _ASKS_THE_TIME.search(" ".join("IT" if t == token else grammar.lower(t) for t in around) + " ")
    )


def is_bound(grammar: Grammar, token: int) -> bool:
    after = grammar.lower(token + 1)
    if after == "own":  # "on her own", "in its own right"
        return (
            grammar.upos(token + 2) not in ("NOUN", "ADJ", "PROPN") or grammar.lower(token + 2) in _OWN_IDIOMS
        )
    idiom = (
        after in _IDIOMS
        and grammar.upos(token + 2) not in ("NOUN", "ADJ")
        and grammar.lower(token + 2) != "of"
    )
    return idiom or after in _BOUND or (after, grammar.lower(token + 2)) == ("very", "own")


def is_possessive_her(grammar: Grammar, token: int) -> bool | None:
    """None where the tagger and the parser disagree, or nothing tells."""
    after = token + 1
    quoted = (
        grammar.word(after) in ('"', "“", "‘", "$") and bool(grammar.gap(token)) and not grammar.gap(after)
    )
    if after not in grammar.sentence(token) or (grammar.is_punctuation(after) and not quoted):
        return False
    if grammar.lower(after) in _NEVER_POSSESSED and grammar.word(after + 1) != "-":
        return False
    if (
        grammar.lower(token - 1) in _GIVING
        and grammar.tag(token) != "PRP"
        and not _has_recipient(grammar, token)
    ):
        # Taggers take "gives her headaches" for a possessive, as in "she gives her consent".
        return False if _has_other_subject(grammar, token - 1) else None
    adverb = grammar.upos(after) == "ADV" or (
        grammar.lower(after).endswith("ly") and grammar.upos(after) != "NOUN"
    )
    if adverb and grammar.upos(after + 1) not in ("ADJ", "VERB", "NOUN") and grammar.tag(token) != "PRP":
        manner = grammar.lower(after).endswith("ly") and grammar.lower(after) not in _NOUNS_IN_LY
        return False if manner and grammar.upos(after + 1) in ("PUNCT", "ADP") else None  # "with her briefly"
    votes = set()
    if grammar.tag(token) or grammar.feature(token, "PronType"):
        votes.add(grammar.tag(token) == "PRP$" or grammar.feature(token, "Poss") == "Yes")
    two_objects = grammar.lower(token - 1) in _TWO_OBJECTS
    # The parser finds two objects in "took her coat", though few verbs take them.
    misparsed = grammar.deprel(token) == "iobj" and not two_objects and grammar.tag(after) in ("NN", "NNS")
    if grammar.deprel(token) and not (misparsed and votes == {True}):
        votes.add(grammar.deprel(token).endswith("poss"))
    if not votes:
        either = two_objects or grammar.lower(token - 1) in _OBJECT_AND_VERB
        return None if either or grammar.lower(after).endswith("ly") else True
    if (
        votes == {False}
        and grammar.upos(after) == "NOUN"
        and not two_objects
        and grammar.deprel(token) != "iobj"
    ):
        return None
    return votes.pop() if len(votes) == 1 else None


def _has_recipient(grammar: Grammar, token: int) -> bool:
    """Whether "gave her book" goes on to a second complement, which shows that "her" is not one."""
    following = range(token + 2, min(token + 6, grammar.sentence(token).stop))
    phrase = takewhile(lambda t: grammar.upos(t) not in ("VERB", "AUX", "PUNCT"), following)
    return any(grammar.lower(t) in _SECOND_COMPLEMENT for t in phrase)


def _has_other_subject(grammar: Grammar, verb: int) -> bool:
    """Whether the verb's subject is a pronoun that cannot be a "her"."""
    return any(
        grammar.relation(t) == "nsubj" and grammar.lower(t) in _NOT_HER for t in grammar.dependents(verb)
    )
