"""What a chat has put forward. A follow-up leans on the topic and the last answer more than on nearness."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence

from coreftree.decoding.clusters import Alternative, Offer, PartialCluster, Row
from coreftree.surface.reader import Reader

_ROWS = 60
"""So many of the latest mentions are offered, beside those of the first message."""
_PRONOUNS = ("third", "they", "there", "other")
_ROLES = {
    "nsubj": "a subject", "obj": "an object", "root": "a predicate", "compound": "a modifier",
    "conj": "in a list", "appos": "an apposition",
}  # fmt: skip
_WORD_FOR = {"neuter": "it", "masculine": "he or she", "feminine": "he or she"}


def pronoun_class(row: Row) -> str:
    if row.pronoun == "third":
        return f'"{_WORD_FOR.get(row.gender, "it")}"'
    return '"that"' if row.pronoun == "other" else f'"{row.pronoun}"'


class Chat:
    def __init__(self, surface: Reader, rows: Sequence[Row]) -> None:
        self._columns = c = surface.columns
        self._rows = [row for row in rows if c.is_chat and self._may_be_topic(row)]
        self._starts = [row.start for row in self._rows]
        self._roles = {row: self._role(row) for row in self._rows}

    def _may_be_topic(self, row: Row) -> bool:
        nominal = self._columns.upos[row.head] not in ("VERB", "AUX", "PRON") or row.name is not None
        return row.pronoun in _PRONOUNS or (nominal and not row.pronoun and not row.quotation)

    def covers(self, row: Row) -> bool:
        return self._columns.is_chat and row.pronoun in _PRONOUNS

    def _message(self, token: int) -> int:
        return bisect_right(self._columns.turns, token) - 1

    def _role(self, row: Row) -> str:
        c, sentence = self._columns, self._columns.sentence(row.head)
        before, rest = row.start - 1, c.upos[row.end : sentence.stop]
        last = all(upos == "PUNCT" for upos in rest)
        if row.pronoun:
            return "a pronoun"
        if last and row.start == sentence.start:
            return "all that is said"
        if (
            (last or c.upos[row.end] == "CCONJ")
            and row.start - sentence.start == 2
            and c.upos[before] in ("AUX", "ADP")
        ):
            # "What is his name?" and "What is the price?" ask about the topic before.
            owned = any(deprel.endswith("poss") for deprel in c.deprels[row.start : row.head])
            definite = c.language.determiners.get(c.lower[row.start]) == "definite" and not row.name
            return "an aspect that is asked about" if owned or definite else "what is asked about"
        if c.deprels[row.head].endswith("poss"):
            return "an owner"
        if before >= sentence.start and c.upos[before] in ("ADP", "SCONJ"):
            return f'after "{c.lower[before]}"'
        return _ROLES.get(c.deprels[row.head].partition(":")[0], "in another role")

    def _place(self, other: Row, row: Row) -> str:
        c, back = self._columns, self._message(row.head) - self._message(other.head)
        if not back:
            same = c.document.sentence_of(row.head) == c.document.sentence_of(other.head)
            return "this sentence" if same else "this message"
        speakers = [c.speaker(start)[0] for start in c.turns[self._message(other.head) :][:back]]
        questions = speakers.count(c.speaker(row.head)[0])
        if speakers[0] != c.speaker(row.head)[0]:
            return "an earlier answer" if questions else "the last answer"
        if questions > 2:
            return "an earlier question"
        return (
            "the question before last" if questions == 2 else f"the last question{', answered' * (back > 1)}"
        )

    def offers(self, row: Row) -> Iterator[Offer]:
        end = bisect_left(self._starts, row.start)
        opening = bisect_left(self._starts, self._columns.turns[1]) if self._columns.turns[1:] else 0
        earlier = [
            *self._rows[: min(opening, 5, max(0, end - _ROWS))],
            *self._rows[max(0, end - _ROWS) : end],
        ]
        mentions: dict[PartialCluster, list[Row]] = {}
        for other in earlier:
            if other.cluster and other.end <= row.start:
                mentions.setdefault(other.cluster, []).append(other)
        fitting = [some[-1] for some in mentions.values() if self._fits(row, some)]
        asked = [other for other in earlier if self._roles[other] == "what is asked about"]
        topic = next((o.cluster for o in reversed(asked) if o.cluster and self._fits(row, [o])), None)
        for some in mentions.values():
            latest = some[-1]
            yield from ((latest, feature) for feature in self._features(row, some, topic))
            if self._fits(row, some):
                rivals = sum(self._message(other.head) > self._message(latest.head) for other in fitting)
                yield latest, f"it fits the pronoun, as {('none', 'one', 'several')[min(rivals, 2)]} since"
            if latest.cluster is topic:
                yield latest, "it is the topic"

    def introduction(self, cluster: PartialCluster) -> Row | None:
        """A chain's latest name, or else its first noun. Pronouns link to it, so doubts do not pile up."""
        names = [row for _, row in cluster.names.values() if row]
        return max(names, key=lambda row: row.start, default=None) or self._first_noun(cluster)

    def _first_noun(self, cluster: PartialCluster) -> Row | None:
        """The answer to "which plan" says more than the question does."""
        nouns = [row for row in cluster.rows[:_ROWS] if not (row.pronoun or row.quotation)]
        return min(nouns, key=lambda row: self._columns.tags[row.start].startswith("W"), default=None)

    def alike(self, ranked: Sequence[Alternative]) -> list[int]:
        """The first alternative, and the others with its words: a question's "gout" and an answer's."""
        wordings = [
            o.antecedent and self._columns.lower[o.antecedent.start : o.antecedent.end] for o in ranked
        ]
        return [
            index for index, words in enumerate(wordings) if not index or (words and words == wordings[0])
        ]

    def _fits(self, row: Row, some: list[Row]) -> bool:
        cluster = some[-1].cluster
        assert cluster is not None
        if any(other.pronoun == row.pronoun and other.gender == row.gender for other in some):
            return True
        person = (cluster.type[0] or self._columns.types[some[0].head]) == "person"
        return some[0].plural == row.plural and (row.plural or person == (row.gender not in ("", "neuter")))

    def _features(self, row: Row, some: list[Row], topic: PartialCluster | None) -> Iterator[str]:
        c, word, cluster = self._columns, pronoun_class(row), some[-1].cluster
        assert cluster is not None
        yield f"{word} for something last mentioned in {self._place(some[-1], row)}"
        for other in some[-3:]:
            role, place = self._roles[other], self._place(other, row)
            if role != "what is asked about":
                yield f"it is {role} in {place}"
            elif cluster is topic:
                message = place.removesuffix(", answered").replace("sentence", "message")
                yield f"it became the topic in {message}"
            else:
                yield "it is a former topic"
            if other.pronoun:
                yield f"it was {'the same' if pronoun_class(other) == word else 'another'} pronoun in {place}"
        first = self._first_noun(cluster)
        if first is None:
            yield f"{word} for a chain of pronouns"
            return
        if (role := self._roles.get(first, "a verb")) != "what is asked about":
            yield f"it came up as {role}"
        yield f"{word} for a {'plural' if first.plural else 'singular'} {'name' if cluster.names else 'noun'}"
        yield f"{word} for the type {cluster.type[0] or c.types[first.head] or 'unknown'}"
        if not first.name:
            opening = c.lower[first.start] if c.upos[first.start] in ("DET", "PRON") else ""
            yield f'its noun has "{opening}" before it' if opening else "its noun stands bare"
            if first.head + 1 < first.end and c.upos[first.head + 1] == "ADP":
                yield f'its noun has "{c.lower[first.head + 1]}" after it'
            if first.start < first.head and c.deprels[first.head - 1] in ("compound", "amod"):
                yield "its noun has a modifier"
        if not self._message(first.head):
            yield "it is in the first message"
        count = len({self._message(other.head) for other in some})
        yield f"it is in {('one message', 'two messages', 'several messages')[min(count, 3) - 1]}"
        if c.deprels[row.head].startswith("expl"):
            yield "the pronoun is parsed as empty"
        verb, later = c.heads[row.head], range(row.end, c.sentence(row.head).stop)
        if (
            word == '"it"'
            and c.deprels[row.head].startswith(("nsubj", "expl"))
            and any(c.upos[t] == "PART" and c.upos[t + 1] == "VERB" for t in later)
        ):
            yield "the pronoun is a subject, and an infinitive follows"
            yield f'the pronoun is the subject of "{c.lower[verb]}", and an infinitive follows'
        if word == '"it"' and not c.language.impersonal_predicates.isdisjoint(c.lower[row.end : row.end + 4]):
            yield "the pronoun is followed by a word for the weather or the time"
