"""English text cut into words, as the Universal Dependencies treebanks GUM and EWT cut it."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

_ABBREVIATIONS = """
    Mr Mrs Ms Mx Messrs Dr Drs Prof Rev Fr Hon Pres Gov Sen Rep Gen Col Maj Capt Lt Sgt Adm Jr Sr St Mt Ft Ave
    Blvd Rd Inc Ltd Co Corp Bros Dept Univ Jan Feb Aug Sep Sept Oct Nov Dec Calif Fla Ph\\.D
    etc vs cf al approx ca pp vol Vol mr mrs dr
""".split()  # noqa: SIM905
_BEFORE_NUMBERS = "No|no|Nos|Fig|fig|Figs|Eq|Ch|Art|Sec|Mar|Apr|Jun|Jul|p|c"
_PREFIXES = """
    anti bi co counter cross de e ex extra hyper inter intra macro micro mid mini mis multi neo non over
    pan para post pre pro pseudo quasi re semi sub super trans tri ultra un uni vice x
""".split()  # noqa: SIM905

# Combining marks and joiners stay with the character before them.
_MARK = r"\u0300-\u036f\u0483-\u0489\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0980-\u0dff\u1ab0-\u1aff\u00ad"
_LETTER = rf"(?:[^\W_]|[{_MARK}])"
_END = r"(?![^\W_])"
_CLITIC = rf"['’](?i:s|m|d|re|ve|ll){_END}"
_WORD = rf"{_LETTER}++(?:(?:_++|(?!{_CLITIC})['’]|(?<=[A-Z])&(?=[A-Z])){_LETTER}++)*+"

# Every lookahead is bounded or possessive, so that matching stays linear on any string.
_TOKEN = re.compile(
    rf"""
      (?P<plain> [A-Za-z]++ ) (?=[\s,])
    | (?:(?:https?|ftp)://|www\.) [^\s<>"”\[\]()]{{0,2000}} [\w/=]
    | [^\W_][\w.+-]{{0,63}}+ @ [\w-]{{1,63}}+ (?:\.[\w-]{{1,63}}+){{0,8}}
    | (?:[\w-]{{1,63}}+\.){{1,4}} (?:com|org|net|edu|gov|io|html?|pdf|docx?|txt|md|py|json|jpg|png) {_END}
    | (?:{"|".join(_ABBREVIATIONS)}) \.(?!\.\.)
    | (?:{_BEFORE_NUMBERS}) \.(?=\s?\d)
    | (?:[A-Za-z]\.){{2,8}} | (?:[A-Z]\.){{1,8}}[A-Z]{_END} | (?:[A-HJ-Z]|v)\.(?=\s{{1,3}}[A-Z])
    | \d{{1,4}} (?:/\d{{1,4}}){{1,2}} {_END} | \d{{4}}-\d\d-\d\d {_END} | \d{{3}}-\d{{3}}-\d{{4}} {_END}
    | (?<![^\r\n]) \d{{1,3}}\.(?=[ ])
    | \d++ (?:[.,:]\d++)++ | \d++(?=(?i:[ap]m|[kcm]m|[km]g|ft|lbs?|mph){_END})
    | (?<=\S){_CLITIC} | (?<!\w)['’](?:\d\ds?|em|cause|til|s){_END}
    | (?P<word> (?:(?i:{"|".join(_PREFIXES)})-(?=[^\W_]))? {_WORD} (?:-(?=[ ]))? )
    | (?<!\S) [@\#] [^\W\d_]\w*+
    | (?<!\S) [:;]-?[()DP] (?!\w)
    | \.{{2,}} | [?!]++ | -++ | \*++ | _++ | =++ | \#++ | `++ | ~++ | ''
    | [\U0001f1e6-\U0001f1ff]{{2}}
    | [^\s\ufeff\u200b] (?:[\ufe0f\u20e3\U0001f3fb-\U0001f3ff]|\u200d\S)*+
    """,
    re.VERBOSE,
)
_NEGATED = "do does did is are was were has have had could should would ca wo ai".split()  # noqa: SIM905
_FUSED = {
    **{f"{verb}nt": len(verb) for verb in _NEGATED},
    **{"cannot": 3, "gonna": 3, "wanna": 3, "gotta": 3, "outta": 3, "lemme": 3, "gimme": 3, "kinda": 4},
    **{"im": 1, "ive": 1, "youre": 3, "youve": 3, "youll": 3, "theyre": 4, "theyve": 4, "hes": 2, "shes": 3},
    **{"thats": 4, "theres": 5, "whats": 4},
}


def _cut(word: str) -> int:
    """Where a contraction parts, or 0."""
    lower = word.lower()
    if lower.endswith(("n't", "n’t")):
        return len(word) - 3
    return 0 if word.isupper() else _FUSED.get(lower, 0)


def tokenise(text: str, *, edges: Iterable[int] = ()) -> Iterator[tuple[int, int]]:
    """The start and end of each token. None holds white space or crosses an offset in `edges`."""
    return cut_matches(_TOKEN.finditer(text), lambda word: (_cut(word),), edges)


def cut_matches(
    matches: Iterable[re.Match[str]], cuts_in: Callable[[str], Iterable[int]], edges: Iterable[int]
) -> Iterator[tuple[int, int]]:
    """The matches' ranges, cut at `edges`. A match of a named group is also cut where `cuts_in` says."""
    pending = sorted(set(edges), reverse=True)
    for match in matches:
        start, end = match.span()
        cuts = [start + cut for cut in cuts_in(match[0]) if cut] if match.lastgroup else []
        while pending and pending[-1] < end:
            if (edge := pending.pop()) > start:
                cuts.append(edge)
        if cuts:
            yield from pairwise(sorted({start, *cuts, end}))
        else:
            yield start, end
