"""Coreference in MISC other than as CorefUD 1 has it: UD GUM 2.7, CorefUD 0, and Stanza's output."""

from __future__ import annotations

import re
from collections.abc import Sequence

from coreftree.document import Chain, Document, Mention
from coreftree.errors import warn
from coreftree.formats.brackets import Fault, chains_of
from coreftree.formats.conllu.entities import ID_FIELDS, STANDARD_HEADER, merged, read_chains
from coreftree.formats.conllu.rows import ConlluRows
from coreftree.formats.streams import shown

TYPE_FIRST = "etype-GRP-identity"
COREFERENCE = re.compile(
    r"(?:Entity|SplitAnte|Split|Bridge|Bridging|Cluster(?:Id|Type)|Mention(?:Span|Misc)|coref_chains)(?:\[\d+\])?="
)
"""The attributes that speak of a file's chains."""

_OPENER = re.compile(r"\(([^()-]*)-?([^()-]*)")
_ENTITY = re.compile(r"(?:^|\|)Entity=([^|\n]*)", re.MULTILINE)
_STANZA = re.compile(r"(unit|start|middle|end)-(?:repr-)?id(\d+)")
_UNKNOWN = re.compile(
    r"(?:^|\|)((?:\w*coref\w*|cluster\w*|chain\w*|antecedent\w*|identity)=[^|\n]*|\(\d+\)?$)", re.I | re.M
)


def fields_of(misc: Sequence[str], declared: str | None) -> str:
    """The header that the brackets follow. An id is never a word that a number follows, as in `(person-1`."""
    names = (declared or STANDARD_HEADER).split("-")
    if names[0] in ID_FIELDS and names[1:2] in (["etype"], ["entity"]):
        openers = _OPENER.findall("".join(_ENTITY.findall("\n".join(misc))))
        if all(first.isalpha() and second for first, second in openers) and any(
            second.isdecimal() for _, second in openers
        ):
            return TYPE_FIRST
    return declared or STANDARD_HEADER


def chains_in(document: Document, rows: ConlluRows, declared: str | None, fault: Fault) -> tuple[Chain, ...]:
    misc = rows.columns[9]
    for token, _, form, attributes in rows.multiwords:
        if COREFERENCE.search(attributes):
            cause = f"the multiword token {shown(form)} before this word has coreference"
            raise fault(token, cause, "Put it on the token's words.")
    together = "\n".join(misc)
    kinds = [
        sign
        for sign in ("Entity=", "ClusterId", "coref_chains=")
        if re.search(rf"(?m)(?:^|\|){sign}", together)
    ]

    def note(sign: str, cause: str) -> None:
        place = fault(together.count("\n", 0, together.index(sign)), cause, "")
        warn(cause, path=place.path, line=place.line)

    for other in kinds[1:]:
        note(other, f"the chains were read from {kinds[0].rstrip('=')}, and not from {other.rstrip('=')}")
    if not kinds:
        if unknown := _UNKNOWN.search(together):
            note(unknown[1], f"no chains were read from {shown(unknown[1])}: write them as CorefUD's Entity=")
        return ()
    if kinds[0] == "ClusterId":
        return _numbered_spans(document, rows, fault)
    if kinds[0] == "coref_chains=":
        brackets = [_stanza_brackets(attributes, token, fault) for token, attributes in enumerate(misc)]
        return read_chains(document, brackets, "GRP", fault)
    header = fields_of(misc, declared)
    chains = read_chains(document, misc, header, fault)
    if declared not in (None, header):
        note("Entity=", f"the type stands before the id, though global.Entity is {declared}; it was read so")
    elif declared is None and all(chain.id and chain.id.isalpha() for chain in chains):
        label = chains[0].id if chains else ""
        note("Entity=", f"there is no global.Entity, so words such as {label!r} were taken for entity ids")
    return chains


def _attributes(misc: str) -> dict[str, str]:
    return {name: value for name, _, value in (attribute.partition("=") for attribute in misc.split("|"))}


def _stanza_brackets(misc: str, token: int, fault: Fault) -> str:
    if "coref_chains=" not in misc:
        return ""
    found: dict[str, str] = {"end": "", "start": "", "unit": "", "middle": ""}
    for value in filter(None, _attributes(misc).get("coref_chains", "").split(",")):
        if not (match := _STANZA.fullmatch(value)):
            cause = f"{shown(value)} in coref_chains= is not as Stanza writes it"
            raise fault(token, cause, "Write values such as 'start-id0', 'end-id0' or 'unit-repr-id1'.")
        found[match[1]] += {"end": "{})", "start": "({}", "unit": "({})", "middle": ""}[match[1]].format(
            match[2]
        )
    return f"Entity={found['end']}{found['start']}{found['unit']}"


def _numbered_spans(document: Document, rows: ConlluRows, fault: Fault) -> tuple[Chain, ...]:
    """In CorefUD 0 a mention's head has `ClusterId=c1|MentionSpan=3-5,8`, with `[1]`, `[2]` for several."""
    mentions: dict[str, list[Mention]] = {}
    for start, end in document.sentences:
        tokens = dict(zip(rows.columns[0][start:end], range(start, end), strict=True))
        for head in (token for token in range(start, end) if "ClusterId" in rows.columns[9][token]):
            attributes = _attributes(rows.columns[9][head])
            for name, label in attributes.items():
                if not name.startswith("ClusterId") or not label:
                    continue
                index = name.removeprefix("ClusterId")
                span = attributes.get(f"MentionSpan{index}") or rows.columns[0][head]
                edges = [
                    (tokens.get(ids[0], end), tokens.get(ids[-1], -1))
                    for ids in (part.split("-") for part in span.split(","))
                ]
                if any(first > last for first, last in edges):
                    cause = f"MentionSpan={shown(span)} is not a span of this sentence"
                    raise fault(head, cause, "Give the ids of its words, as in '3-5,8'.")
                ranges = merged([(first, last + 1) for first, last in edges])
                type = attributes.get(f"ClusterType{index}")
                mention = document.mention(
                    ranges[0][0],
                    ranges[-1][1],
                    parts=tuple(ranges) if len(ranges) > 1 else (),
                    head=head if any(first <= head < last for first, last in ranges) else None,
                    fields=(("etype", type),) if type else (),
                )
                mentions.setdefault(label, []).append(mention)
    return chains_of(mentions)
