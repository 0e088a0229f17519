"""The last message of a chat, with names in place of what it leaves to the earlier ones."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from coreftree.entities.linking import Entities, Group
from coreftree.entities.naming import proper_name
from coreftree.entities.topics import Phrase, phrases
from coreftree.entities.types import head_noun
from coreftree.entities.words import ORGANIZATION, PERSON, SEX_OF_PRONOUN, TYPE_OF_NOUN
from coreftree.grammars import Change, Name
from coreftree.grammars.english.words import THIRD_PERSON
from coreftree.rewriting.rewrite import Rewriter
from coreftree.rewriting.rewritten import Rewritten

_FADING = 0.45
"""What is left of a topic's salience after one more question."""
_CONTINUED = 3.5
"""The salience that a pronoun gives its topic, which is more than any new phrase has but a name's."""
_MODEL = 1.5
"""The salience that a link of full confidence is worth."""
_ANSWER = 0.6
_OPENING = 300
"""Tokens. Further into a message, a pronoun has its antecedent in that message."""


class Message(NamedTuple):
    start: int
    end: int
    asks: bool
    """Whether it has the role of the last message."""


@dataclass(eq=False)
class _Topic:
    phrase: Phrase
    salience: float = 0


class FollowUp:
    def __init__(self, entities: Entities, messages: Sequence[Message]) -> None:
        self._entities, self._messages = entities, messages
        self._columns, self._grammar = entities.clues.columns, entities.grammar
        self._topics: dict[object, _Topic] = {}
        self._groups = {group.referent: group for group in entities.groups}
        self._mentions = {m.token_start: m for m in entities.antecedents if m.token_end == m.token_start + 1}

    def rewritten(self) -> Rewritten:
        last, view, english = self._messages[-1], self._entities.view, self._columns.english
        rewriter = Rewriter(self._entities, mentions="all")
        by_start = {replacement.start: replacement for replacement in rewriter.replacements}
        changes: list[tuple[int, int, str]] = []
        named: set[_Topic] = set()
        for token, topic in self._pronouns() if english else ():
            if topic in named:
                continue
            owned = self._columns.lower[topic.phrase.start] in THIRD_PERSON
            if owned and (models := by_start.get(view.source.starts[token])):
                named.add(topic)
                changes += models.changes  # it names the owner of "their first album" too
            elif change := self._change(token, topic.phrase):
                named.add(topic)
                changes += view.changes(*change)
        # Descriptions and short names follow the model.
        for number in rewriter.once_each(last.start, last.end):
            replacement = rewriter.replacements[number]
            start, end, _ = replacement.changes[0]
            group, _, _, whole, _ = rewriter.proposer.named(replacement.named)
            pronoun = view.source.text[start:end].split()[0].lower().partition("'")[0] in THIRD_PERSON
            free = all(replacement.end <= a or b <= replacement.start for a, b, _ in changes)
            if not english or (
                whole and free and not pronoun and self._topics.get(group.referent) not in named
            ):
                changes += replacement.changes
        moved = ((start - last.start, end - last.start, text) for start, end, text in sorted(changes))
        return Rewritten.apply(view.source.text[last.start : last.end], moved)

    def _pronouns(self) -> Iterator[tuple[int, _Topic]]:
        """Follow the topics through the chat, and give the last message's pronouns that point outside it."""
        c, starts = self._columns, self._entities.view.source.starts
        for message in self._messages:
            tokens = range(bisect_left(starts, message.start), bisect_left(starts, message.end))
            tokens = tokens[:_OPENING]
            own = phrases(c, self._entities.clues.uses, tokens)
            gains: dict[_Topic, float] = {}
            for token in tokens:
                outside = c.lower[token] in THIRD_PERSON and self._points_outside(token, own)
                if outside and (topic := self._most_salient(token)):
                    gains[topic] = _CONTINUED
                    if message is self._messages[-1]:
                        yield token, topic
            continued = bool(gains)
            for phrase in own:
                topic = self._topics.setdefault(self._key(phrase), _Topic(phrase))
                # An answer goes on from its first sentence, and a short one is the thing asked for.
                weight = phrase.weight * (1 if message.asks else 1.2 if len(tokens) < 12 else _ANSWER)
                weight /= 1 + (not message.asks) * (
                    c.document.sentence_of(phrase.head) - c.document.sentence_of(tokens.start)
                )
                gains[topic] = max(gains.get(topic, 0.05), weight * (0.6 if continued else 1))
                if phrase.end - phrase.start > topic.phrase.end - topic.phrase.start and not phrase.use:
                    topic.phrase = phrase
            for topic in self._topics.values():
                # Salience does not pile up, or no new topic could displace an old one.
                kept = topic.salience * (_FADING if message.asks else 1)
                topic.salience = max(kept, gains.get(topic, 0)) + 0.1 * min(kept, gains.get(topic, 0))

    def _key(self, phrase: Phrase) -> object:
        c = self._columns
        if phrase.use:
            return phrase.use.bearer
        return tuple(c.lower[t] for t in range(phrase.start, phrase.end) if c.upos[t] != "DET")

    def _points_outside(self, token: int, own: list[Phrase]) -> bool:
        """False of the "it" in "What is tofu and how is it made?" and in "Is it safe to swim?"."""
        c = self._columns
        takes = c.lower[token + 1] in ("take", "takes", "took", "cost", "mean") and c.lower[token + 2] == "to"
        if not self._grammar.is_personal(token) or self._grammar.is_fixed(token) or takes:
            return False
        mention = self._mentions.get(token)
        antecedent = self._entities.antecedents[mention] if mention else None
        for phrase in own:
            if phrase.end <= token and self._agrees(token, phrase):
                linked = antecedent and self._grammar.head(antecedent) == phrase.head
                new_clause = not {"and", "?", ".", ",", "but", "or"}.isdisjoint(c.words[phrase.end : token])
                if (new_clause and phrase.weight >= 2) or (
                    linked and mention and (mention.confidence or 0) >= 0.6
                ):
                    return False
        return True

    def _most_salient(self, token: int) -> _Topic | None:
        linked, certainty = self._models_choice(token)

        def score(topic: _Topic) -> float:
            phrase = topic.phrase
            chosen = phrase.use.bearer is linked.referent if phrase.use and linked else phrase.head in heads
            # "They" may be a company or a kind of thing, but a plural comes first.
            word = self._columns.lower[token]
            fit = 0.35 if word.startswith("the") and not phrase.plural else 1
            if phrase.use and word in SEX_OF_PRONOUN:
                referent = phrase.use.bearer
                likely = min(1, 0.2 + referent.lead / 3) if referent.type == PERSON else 0.1
                fit = 1.1 - likely / 2 if word.startswith("it") else likely
            return fit * topic.salience * (1 + _MODEL * certainty * chosen / 3)

        heads = {self._grammar.head(r.mention) for r in linked.references} if linked else set()
        agreeing = [topic for topic in self._topics.values() if self._agrees(token, topic.phrase)]
        return max(reversed(agreeing), key=score, default=None)

    def _models_choice(self, token: int) -> tuple[Group | None, float]:
        for group in self._entities.groups:
            for mention, _, certainty in group.references:
                if mention.token_start == token == mention.token_end - 1:
                    return group, certainty
        return None, 0

    def _agrees(self, token: int, phrase: Phrase) -> bool:
        c, use = self._columns, phrase.use
        sex = SEX_OF_PRONOUN.get(c.lower[token])
        entry = c.entry(use.start if use else phrase.head)
        if use:
            person = use.bearer.type == PERSON
        else:
            person = entry.category == "person" and c.types[phrase.head] == PERSON
        if sex is None:
            return phrase.plural or not (use and person)
        if use and not use.bearer.can_be(sex):
            return False
        if sex == "neuter" and use and use.bearer.type == ORGANIZATION and c.lower[use.start - 1] == "the":
            return not use.text.endswith("s") or head_noun(use.key) in TYPE_OF_NOUN  # "the Otters" are "they"
        if sex == "neuter":
            return not (
                phrase.plural and not use and c.lower[phrase.head][-3:] not in ("ics", "tes", "les")
            ) and (bool(use) or not person)
        # The counts of given names lean to the masculine, so only a feminine one tells.
        theirs = entry.given if use and len(use.key) > 1 and entry.given == "feminine" else entry.natural
        opposite = theirs in ("masculine", "feminine") and theirs != sex
        possible = person or bool(use and use.bearer.type != ORGANIZATION and use.bearer.lead < 1.5)
        return possible and not phrase.plural and not opposite

    def _change(self, token: int, phrase: Phrase) -> Change | None:
        document, c, grammar = self._entities.document, self._columns, self._grammar
        pronoun, mention = (
            document.mention(token, token + 1),
            document.mention(phrase.start, phrase.end, head=phrase.head),
        )
        group = self._groups.get(phrase.use.bearer) if phrase.use else None
        if group and group.name:
            name = proper_name(c, group.referent, group.uses, group.best, group.usual)
        else:
            plain = Name(
                mention, grammar.pieces(mention.tokens), phrase.head, phrase.start, phrase.end, False
            )
            name = grammar.name(mention) or plain
            recased = name.text.lower() == plain.text.lower() and phrase.start not in c.sentence_starts
            if recased or (name.start, name.end) != (phrase.start, phrase.end):
                name = plain
        # A question keeps its verb, so the name takes the pronoun's number.
        name = replace(name, plural=c.lower[token].startswith("the"), proper=True)
        return grammar.replace(pronoun, name)
