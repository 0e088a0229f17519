"""Write CoNLL-U: new `Entity=` attributes for a file that we read, or all columns for any other document."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count, groupby, pairwise

from coreftree.document import Document, Mention
from coreftree.formats.brackets import mention_cells, without_crossing
from coreftree.formats.conllu.dialects import COREFERENCE, fields_of
from coreftree.formats.conllu.entities import STANDARD_HEADER
from coreftree.formats.conllu.reader import HEADER, NEWDOC
from coreftree.formats.losses import Losses, cell
from coreftree.formats.provisional import with_tokens
from coreftree.formats.source import Source, genre_of, has_own_chains, own_source

_OTHER_LINKS = re.compile(r"[\t|](?:SplitAnte|Split|Bridge|Bridging)(?:\[\d+\])?=")
_ENTITY = re.compile(r"Entity=[^|\s]*(?=[^\t\n]*$)", re.MULTILINE)
_LABEL = re.compile(r"(?<=[=()]e)\d+")


def render_documents(documents: Iterable[Document], predicted: bool) -> Iterator[str]:
    # CorefUD wants one header and distinct ids throughout, so once a document is rewritten the rest are too.
    rewrite = predicted or (isinstance(documents, Sequence) and not _all_as_read(documents))
    losses, numbers = Losses("conllu"), count(1)
    labels: set[str | None] = set()
    declared, gap, first = None, "", True
    for document in documents:
        source = own_source(document, "conllu")
        rewrite = rewrite or source is None or not has_own_chains(document)
        document = with_tokens(document)
        if source is not None and not rewrite:
            header = source.layout.header
            if header is None and declared is not None:
                # An earlier document's header would otherwise hold for this one.
                header = fields_of([row.rpartition("\t")[2] for row in source.raw.split("\n")], None)
            text = source.raw if header == declared else _with_header(source.raw, header)
            declared = header
            if "GRP" not in (header or ""):
                own = {chain.id for chain in document.chains}
                losses.add(
                    "entity ids that recur across documents: other tools will merge them",
                    document,
                    len(own & labels),
                )
                labels |= own
        elif not document.words:
            losses.add("documents without words: left out", document)
            continue
        else:
            cells = _entity_cells(document, numbers, losses, gold=has_own_chains(document) and not predicted)
            text = _whole(document, cells) if source is None else _with_new_entities(source, cells)
            losses.add_predictions(document, predicted)
            if not predicted:
                add_other_links(losses, document)
        if (rewrite or not first) and not NEWDOC.search(text):
            text = _newdoc(document) + text
        yield gap + (_with_header(text, STANDARD_HEADER) if rewrite else text)
        gap, first = gap_after(text), False
    losses.report()


def add_other_links(losses: Losses, document: Document) -> None:
    """Count the links that are no part of the chains, where those are written without the file's own rows."""
    if (source := own_source(document, "conllu")) and has_own_chains(document):
        losses.add(
            "bridging and split antecedents: left out", document, len(_OTHER_LINKS.findall(source.raw))
        )


def gap_after(text: str) -> str:
    """The line breaks that a document lacks for a blank line to end it."""
    return "\n" * max(0, 2 - text[len(text.rstrip()) :].count("\n"))


def shift_entities(text: str, by: int) -> str:
    """Renumber predicted entities that were rendered apart, so that they follow `by` others in a file."""

    def shifted(attribute: re.Match[str]) -> str:
        if text[text.rfind("\n", 0, attribute.start()) + 1] == "#":
            return attribute[0]
        return _LABEL.sub(lambda label: str(int(label[0]) + by), attribute[0])

    return _ENTITY.sub(shifted, text) if by else text


def _all_as_read(documents: Sequence[Document]) -> bool:
    return all(own_source(document, "conllu") and has_own_chains(document) for document in documents)


def _with_header(text: str, header: str | None) -> str:
    if header is None:
        return text
    if HEADER.search(text):
        return HEADER.sub(lambda match: match[0].removesuffix(match[1]) + header, text)
    newdoc = NEWDOC.search(text)
    cut = newdoc.end() + 1 if newdoc else 0
    ending = "\r\n" if "\r\n" in text else "\n"
    return f"{text[:cut]}# global.Entity = {header}{ending}{text[cut:]}"


def _entity_cells(
    document: Document, numbers: Iterator[int], losses: Losses, *, gold: bool
) -> dict[int, str]:
    spans = []
    sentence = [0] * len(document.words)
    for start, end in document.sentences:
        sentence[start:end] = [start] * (end - start)
    for chain in document.chains:
        label = f"e{next(numbers)}"
        within = [m for m in chain if sentence[m.token_start] == sentence[m.token_end - 1]]
        kept = within
        if any(before.token_end > after.token_start for before, after in pairwise(within)):
            groups = groupby(within, lambda mention: sentence[mention.token_start])
            kept = [mention for _, group in groups for mention in _unambiguous(list(group))]
        losses.add("mentions that span sentences: left out", document, len(chain) - len(within))
        losses.add("mentions that cross their own chain's: left out", document, len(within) - len(kept))
        for mention in kept:
            tokens = mention.tokens
            head = mention.head if mention.head is not None and mention.head in tokens else None
            position = tokens.index(document.dependency_head(tokens) if head is None else head) + 1
            etype = re.sub(r"[-()|=\s]", "_", dict(mention.fields).get("etype", "")) if gold else ""
            parts = mention.parts or ((mention.token_start, mention.token_end),)
            for index, (start, end) in enumerate(parts, 1):
                id = f"{label}[{index}/{len(parts)}]" if mention.parts else label
                spans.append((start, end, f"{id}-{etype}-{position}", id))
    return mention_cells(spans, "")


def _unambiguous(mentions: list[Mention]) -> list[Mention]:
    """The mentions whose brackets pair up again as they were meant."""
    kept = without_crossing(mention for mention in mentions if not mention.parts)
    free = 0
    for mention in sorted((mention for mention in mentions if mention.parts), key=lambda m: m.order):
        edges = [
            (m.token_start, m.token_end) for m in kept if not m.parts and m.token_end > mention.token_start
        ]
        crossed = any(
            a < c < b - 1 < d - 1 or c < a < d - 1 < b - 1 for a, b in edges for c, d in mention.parts
        )
        if mention.token_start >= free and not crossed:
            kept.append(mention)
            free = mention.token_end
    return kept


def _with_new_entities(source: Source, cells: dict[int, str]) -> str:
    lines = source.raw.split("\n")
    for token, number in enumerate(source.layout.lines):
        line = lines[number]
        if token in cells or COREFERENCE.search(line):
            tabbed = line.count("\t") == 9
            body = line.rstrip(" \r") if tabbed else line.rstrip()
            misc = body.rpartition("\t")[2] if tabbed else body.split()[-1]
            lines[number] = body[: len(body) - len(misc)] + _misc(misc, cells.get(token)) + line[len(body) :]
    return "\n".join(lines)


def _misc(misc: str, entity: str | None) -> str:
    kept = []
    # The new attribute goes in the old one's place, or else in alphabetical order.
    had = "|Entity=" in f"|{misc}"
    for attribute in misc.split("|") if misc != "_" else ():
        if entity and (attribute.startswith("Entity=") if had else attribute > "Entity="):
            kept.append(f"Entity={entity}")
            entity = None
        if attribute not in ("_", "") and not COREFERENCE.match(attribute):
            kept.append(attribute)
    if entity:
        kept.append(f"Entity={entity}")
    return "|".join(kept) or "_"


def _name(document: Document) -> str:
    return cell(document.id, "document") + (f"_part_{document.part}" if document.part else "")


def _newdoc(document: Document) -> str:
    return f"# newdoc id = {_name(document)}\n"


def _whole(document: Document, entities: dict[int, str]) -> str:
    lines = [_newdoc(document).rstrip("\n")]
    if document.genre and document.genre != genre_of(document.id):
        lines.append(f"# meta::genre = {cell(document.genre, '')}")
    if document.part is not None:
        lines.append(f"# meta::part = {document.part}")
    name = re.sub(r"[\s/]", "_", _name(document))
    for number, (start, end) in enumerate(document.sentences, 1):
        rows, text = _sentence(document, start, end, entities)
        lines.append(f"# sent_id = {name}-{number}")
        if document.speakers and document.speakers[start]:
            lines.append(f"# speaker = {cell(document.speakers[start], '')}")
        lines += [f"# text = {text}", *rows, ""]
    return "\n".join([*lines, ""])


def _sentence(document: Document, start: int, end: int, entities: dict[int, str]) -> tuple[list[str], str]:
    ids = _ids(document, start, end)
    words = [token for token in range(start, end) if token not in document.empty_nodes]
    groups: dict[tuple[int, int], list[int]] = {}
    for token in words:
        groups.setdefault(
            (document.starts[token], max(document.ends[token], document.starts[token] + 1)), []
        ).append(token)
    ranges, tight, text = {}, set(), ""
    for (first, last), tokens in groups.items():
        joined = last < len(document.text) and not document.text[last].isspace()
        form = cell(document.words[tokens[0]] if len(tokens) == 1 else document.text[first:last], "_")
        text += form if joined else form + " "
        if len(tokens) > 1:
            id = f"{ids[tokens[0]]}-{ids[tokens[-1]]}"
            ranges[tokens[0]] = "\t".join([id, form, *"_______", "SpaceAfter=No" if joined else "_"])
        elif joined:
            tight.add(tokens[0])
    rows = []
    for token in range(start, end):
        if token in ranges:
            rows.append(ranges[token])
        layers = (document.words, document.lemmas, document.upos, document.tags, document.feats)
        values = [cell(layer[token], "_") if layer else "_" for layer in layers]
        misc = _misc("SpaceAfter=No" if token in tight else "_", entities.get(token))
        rows.append("\t".join([ids[token], *values, *_syntax(document, token, ids), misc]))
    return rows, text.rstrip()


def _ids(document: Document, start: int, end: int) -> dict[int, str]:
    ids, word, empty = {}, 0, 0
    for token in range(start, end):
        word, empty = (word, empty + 1) if token in document.empty_nodes else (word + 1, 0)
        ids[token] = f"{word}.{empty}" if empty else str(word)
    return ids


def _syntax(document: Document, token: int, ids: dict[int, str]) -> tuple[str, str, str]:
    """HEAD, DEPREL and DEPS."""
    if token in document.empty_nodes:
        arcs = "|".join(f"{head}:{relation}" for head, relation in document.empty_nodes[token])
        return "_", "_", cell(arcs, "_")
    if document.heads is None:
        return "_", "_", "_"
    relation = cell(document.deprels[token], "_") if document.deprels else "_"
    return ids.get(document.heads[token], "0"), relation, "_"
