"""Kinds of reference that resolvers often get wrong, as a scored set. It is model-labelled.

In each text, the mentions `[a ...]` must share a chain, those with another letter another chain, and
`[- ...]` must be in none. Other mentions are free. No one text has to come out right, so that a model that is
better on the whole can take another's place.
"""

import re

import pytest

FLOOR = 35
"""Of the 39 cases."""
_MARK = re.compile(r"\[([a-z-]) ([^\]]+)\]")

BAKERY = "Clara Hale and Tom Reed opened a bakery. [a Clara] bakes the bread. [a She] starts work at four. "
# A case is a text, or turns of a speaker and a text.
KINDS = {
    "they after coordinated names": [
        "[a Ana and Ben] opened a bakery. [a They] work every night.",
        "[a Peter and Maria] went to the market because [a they] needed bread.",
        "I met [a Laura and Omar] yesterday. [a They] were very tired.",
        "[a Tom Reed and Julia Park] founded the firm in 2010. [a They] sold [a their] shares last year.",
        "[a France and Germany] signed the treaty, but [a they] never ratified it.",
        "The teacher thanked [a Sara, Paul and Nina] and gave [a them] a book.",
        "When [a John and Mary] arrived, [a they] were soaked. [b He] made tea while [c she] lit the fire.",
    ],
    "a first and a second thing": [
        "[a The first train] left at six. [b The second train] left at nine.",
        "[a The first study] found an effect, [b the second study] did not. [a The first study] was big.",
        "The device has [a a first valve] and [b a second valve]. [a The first valve] opens before "
        "[b the second valve] closes.",
        "[a A first wheel] drives [b a second wheel]. [b The second wheel] outlasts [a the first wheel].",
        "She wrote [a her first novel] in Rome and [b her second novel] in Paris.",
        "[a The first team] went on. [b The second team] turned back. We met [b the second team] later.",
    ],
    "the empty it": [
        "Anna took the umbrella because [- it] was raining.",
        "The bus is late. [- It] is raining.",
        "We left the house early. [- It] was snowing, and the road was closed.",
        "The report is long. [- It] is important to read the summary first.",
        "The engine stopped. [- It] seems that nobody bought fuel.",
        "Tom closed the shop. [- It] was clear that nobody would come.",
        "I bought [a a bicycle] last week. [a It] is red. [- It] is hard to find a safe road here.",
        "Tom parked [a the car] and locked [a it]. [- It] started to rain.",
    ],
    "i and you across turns": [
        [("Ana", "[a I] lost [a my] ticket."), ("Ben", "[b I] can lend [a you] some money.")],
        [("Ana", "Did [b you] call the bank?"), ("Ben", "Yes, [b I] called this morning.")],
        [
            ("user", "[a I] cannot log in. Can [b you] help [a me]?"),
            ("agent", "[b I] will send [a you] a link."),
            ("user", "Thanks, [a I] got [b your] message."),
        ],
        [("Ana", "[a I] like tea."), ("Ben", "[b I] prefer coffee."), ("Eva", "[c I] want water.")],
        [
            ("Doctor", "How do [a you] feel?"),
            ("Patient", "[a My] back hurts."),
            ("Doctor", "[b I] will look."),
        ],
    ],
    "i and you in quotations": [
        '"[a I] am tired," said [a Anna].',
        "[a Tom] said, “[a I] have lost [a my] wallet.”",
        '"[a I] will stay," [a Maria] said. "[b I] will go," [b Paul] replied.',
        '[a I] met [b Laura] at the station. "[b I] missed the train," [b she] said.',
        '[a Anna] turned to [b Tom]. "[a I] need [b your] help," [a she] said.',
        '"Are [b you] coming?" asked [a Nina].\n\n"[b I] am too tired," said [b Omar].',
        '[a The minister] defended the plan. "[a I] stand by [a my] decision," [a he] told reporters.',
    ],
    "i is not whoever was named before": [
        "[a Tom] hurt [a himself], and [b I] told [a him] to rest.",
        BAKERY + '[b Tom] keeps the books. "[b I] never doubted the plan," [b he] told a reporter.',
        BAKERY + '"[b I] never doubted the plan," [b Tom] told a reporter.',
    ],
    "an object pronoun is not in its subjects chain": [
        "John met Paul. [a He] thanked [b him].",
        "Anna called Maria. [a She] asked [b her] to come.",
        "The boys met the girls. [a They] liked [b them].",
    ],
}


def mistake(resolver, case):
    """What the resolver made of a case, or None if that is right."""
    if isinstance(case, str):
        marked, result = case, resolver(_MARK.sub(r"\2", case))
    else:
        marked = "\n".join(text for _, text in case)
        result = resolver([{"speaker": speaker, "text": _MARK.sub(r"\2", text)} for speaker, text in case])
    numbers = {(m.start, m.end): number for number, chain in enumerate(result.chains) for m in chain}
    found = {}
    for before, mark in enumerate(_MARK.finditer(marked)):
        start = mark.start() - len("[a ]") * before
        span = start, start + len(mark[2])
        if mark[1] != "-":
            found.setdefault(mark[1], set()).add(numbers.get(span, span))
        elif span in numbers:
            return str(result)
    together = all(len(chains) == 1 for chains in found.values())
    return None if together and len(set().union(*found.values())) == len(found) else str(result)


@pytest.fixture(scope="module")
def mistakes(en):
    return {kind: [wrong for case in cases if (wrong := mistake(en, case))] for kind, cases in KINDS.items()}


def test_the_score_reaches_the_floor(mistakes):
    wrong = [view for views in mistakes.values() for view in views]
    assert sum(map(len, KINDS.values())) - len(wrong) >= FLOOR, "\n".join(wrong)


@pytest.mark.parametrize("kind", KINDS)
def test_most_cases_of_each_kind_are_right(mistakes, kind):
    assert 2 * len(mistakes[kind]) < len(KINDS[kind]), "\n".join(mistakes[kind])
