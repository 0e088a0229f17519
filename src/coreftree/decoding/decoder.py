"""The one decision on who is who.

Rows are visited in text order, and each joins a chain or starts one. Only a stated fact forces or bars that.
Otherwise each chain that the row could join gets the scorer's odds plus the weights of its features.
A quotation, with its "I" and "you", waits for the words after it, which often say who spoke.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from math import exp, log
from typing import Literal

from coreftree.decoding.chat import Chat, pronoun_class
from coreftree.decoding.clusters import NEW_CHAIN, Alternative, PartialCluster, Row
from coreftree.decoding.features import (
    agreement_features,
    bracket_features,
    kind_of,
    mention_features,
    name_features,
    rank_matches,
    relations,
    title_clash,
)
from coreftree.decoding.rows import ScoredCandidates, make_rows
from coreftree.decoding.salience import ITEM_OF_LIST, Salience
from coreftree.decoding.speech import Speech
from coreftree.decoding.usage import NameUsage
from coreftree.decoding.weights import Weights
from coreftree.surface.comparison import MATCHES, search_terms
from coreftree.surface.reader import Reader
from coreftree.surface.spans import Key, NameSpan, Referent

Mode = Literal["weighed", "summed", "best", "given"]
"""How links are chosen: with the features; by the summed odds of each chain's arcs; by the best arc; or
as they were given, which no statement overrules. In the last three, features only place lone names."""
Observer = Callable[[Row, list[Alternative], str], None]
"""It is shown each decision to be made: the row, its options, and the feature that scales their odds."""
_FLOOR, _FLOOR_FOR_NAMES = -5.0, -3.0
"""A scorer's log-odds below these tell no more."""
_CEILING_FOR_OTHER_NAMES = 2.0
"""Nor do those above this, between names that differ: a scorer is misled by a title that they share."""
_CLOSE_BY = 100
"""Tokens."""
_NAMESAKES = 12
"""A name is tried against so many of the latest chains with its word, so that many Smiths stay cheap."""
_SPEAKING = ("I", "we", "you")


class Decoder:
    """It decodes when it is made. `unit` is the score that counts as a log-odds of one."""

    def __init__(
        self,
        candidates: ScoredCandidates,
        surface: Reader,
        weights: Weights,
        mode: Mode,
        unit: float = 1.0,
        observer: Observer | None = None,
    ) -> None:
        self._surface, self._weights, self._observer = surface, weights, observer
        self._mode, self._unit = mode, unit
        self.candidates, self.rows = make_rows(candidates, surface, unit, merge=mode == "weighed")
        self._speech, self._salience = Speech(surface, self.rows), Salience(surface, self.rows)
        self._chat, self._usage = Chat(surface, self.rows), NameUsage(surface)
        self._heads = {row.head: row for row in reversed(self.rows) if row.candidate >= 0}
        self._named = {row.name: row for row in self.rows if row.name}
        self._by_referent: dict[Referent, PartialCluster] = {}
        self._by_term: dict[str | Key, dict[PartialCluster, None]] = {}
        self._chained: set[PartialCluster] = set()
        self._weighed: dict[tuple[str, ...], tuple[tuple[str, ...], float]] = {}
        """Each set of features, in the one copy that all options share, with its weight."""
        self._shortens, self._typed = surface.columns.language.shortens, any(surface.columns.types)
        for referent in dict.fromkeys(referent.root for referent in surface.outside):
            self._identify(PartialCluster(), referent)
        for turn, row in enumerate(sorted(self.rows, key=self._turn)):
            row.turn = turn
            self._decide(row)

    def _turn(self, row: Row) -> tuple[int, int]:
        waits = row.pronoun in _SPEAKING and self._mode == "weighed"
        if quotation := row.quotation or (waits and self._surface.columns.quotation(row.head)):
            return self._speech.tag_end(quotation), -2 if row.quotation else -1
        return row.start, 0

    def _decide(self, row: Row) -> None:
        referent, rule = self._statement(row)
        stated = self._by_referent.get(referent) if referent else None
        if stated and stated.last and self._may_force(row, stated, referent):
            own = next((option for option in self._scored(row) if option.cluster is stated), None)
            row.options, row.rule = [own or Alternative(stated, stated.last)], rule
        elif options := self._options(row, referent):
            self._choose(row, options)
        cluster = (row.options[0].cluster if row.options else None) or PartialCluster()
        cluster.add(row)
        if referent and not (stated and stated.last and stated is not cluster):
            row.referent, row.rule = referent, row.rule or rule * (not row.antecedent)
            self._identify(cluster, referent)
        if row.in_chain:
            self._chained.add(cluster)
        if row.name and row.name.kind == "name":
            self._register(cluster, row.name)
            self._usage.add(row.name, cluster)
            self._salience.decided(row)
        elif row.quotation:
            self._speech.decided(row)

    def _statement(self, row: Row) -> tuple[Referent | None, str]:
        """What the text or the user says that a row refers to, and who says so."""
        surface = self._surface
        if row.name:
            return row.name.referent and row.name.referent.root, row.name.rule
        found = surface.statements.get(row.head) if self._heads.get(row.head) is row else None
        if row.pronoun in _SPEAKING:
            found = surface.pronoun_statement(row.pronoun, row.head)
        return (found[0].root, found[1]) if found else (None, "")

    def _may_force(self, row: Row, cluster: PartialCluster, referent: Referent | None) -> bool:
        """The systems from the papers keep their own links between a speaker's pronouns."""
        if self._mode == "weighed" or not row.in_chain:
            return True
        return self._mode != "given" and not (referent and referent.speaker is not None and row.pronoun)

    def _identify(self, cluster: PartialCluster, referent: Referent) -> None:
        if (earlier := self._by_referent.get(referent)) is not cluster:
            if earlier:
                earlier.names.clear()  # It was only waiting for a mention, and no name may find it now.
            self._by_referent[referent] = cluster
            cluster.identify(referent)
            for name in referent.names:
                self._register(cluster, name)

    def _terms(self, name: NameSpan) -> Iterable[str | Key]:
        return (
            name.key,
            *((name.key[0][0], name.key[-1][-1]) if self._shortens else sorted(search_terms(name.key))),
        )

    def _register(self, cluster: PartialCluster, name: NameSpan) -> None:
        for term in self._terms(name):
            clusters = self._by_term.setdefault(term, {})
            clusters.pop(cluster, None)
            clusters[cluster] = None
            if len(clusters) > _NAMESAKES:
                del clusters[next(iter(clusters))]

    def _scored(self, row: Row) -> list[Alternative]:
        """The chains that the row's arcs lead to. Each stands once, by its best arc."""
        found: dict[PartialCluster, Alternative] = {}
        candidates, sums, unit = self.candidates, self._mode in ("weighed", "summed"), self._unit
        arcs = [(candidates[index], odds, arc) for index, odds, arc in row.arcs.tolist()]
        for other, odds, _ in [arc for arc in arcs if arc[0].cluster is None and arc[0] is not row]:
            # The antecedent still waits for its speaker, so the odds pass on to its own antecedents.
            passed = [
                (candidates[index], min(odds, further), -1) for index, further, _ in other.arcs.tolist()
            ]
            # The "I" of '"I can wait," said Felix' tells nothing of whether Felix has another's name.
            arcs += [arc for arc in passed if not (row.name and arc[0].cluster and arc[0].cluster.names)]
        for other, odds, arc in sorted(arcs, key=lambda arc: -arc[1]):
            if other.cluster is None:
                continue
            if (option := found.get(other.cluster)) is None:
                found[other.cluster] = Alternative(other.cluster, other, odds, arc)
            elif sums and option.odds is not None:
                option.odds += log(1 + exp((odds - option.odds) * unit)) / unit
        return list(found.values())

    def _options(self, row: Row, referent: Referent | None) -> list[Alternative]:
        """Those that no statement bars, with their features."""
        if row.quotation:
            options = self._offered(row, [], self._speech.speakers(row.quotation))
            for option in options:
                option.add(f"the quotation is {self._speech.shape(row.quotation)}")
            return options
        options = self._scored(row) if row.in_chain else []
        linked = any((option.odds or 0) > 0 for option in options)
        if self._mode == "weighed":
            if self._observer and row.name and row.in_chain:
                self._observer(row, self._for_name(row, [], referent, scored=False), "")
            if row.name:
                options = self._for_name(row, options, referent, scored=row.in_chain)
            else:
                options = self._for_mention(row, options)
        elif row.name and not linked:
            # A name that opens a chain may take in lone names, but no other chain.
            found = self._for_name(row, [], referent, scored=False)
            options = [option for option in found if not (row.in_chain and option.cluster in self._chained)]
        return options if self._mode == "given" and linked else self._unbarred(row, options, referent)

    def _unbarred(self, row: Row, options: list[Alternative], referent: Referent | None) -> list[Alternative]:
        gender = row.gender if row.pronoun == "third" else ""
        if not (referent or (gender and self._surface.outside)):
            return options
        allowed = [o for o in options if not (o.cluster and o.cluster.contradicts(referent, gender))]
        best = max(options, key=lambda option: option.odds or 0, default=None)
        if best and best not in allowed and (best.odds or 0) > 0:
            row.barred = best
            # A "she" that is left without a likely chain still refers to someone: a known woman close by.
            fitting = [
                c
                for c in self._by_referent.values()
                if gender and c.known and c.stated_gender == gender
                and c.last and row.start - c.last.start < _CLOSE_BY
            ]  # fmt: skip
            latest = max(fitting, key=lambda cluster: cluster.rows[-1].start, default=None)
            if latest and not any((o.odds or 0) > 0 for o in allowed):
                others = [o for o in allowed if o.cluster is not latest]
                return [Alternative(latest, latest.last, best.odds), *others]
        return allowed

    def _offered(
        self, row: Row, options: list[Alternative], offers: Iterable[tuple[Row, str]]
    ) -> list[Alternative]:
        by_cluster = {option.cluster: option for option in options}
        for other, feature in offers:
            if other.cluster:
                if other.cluster not in by_cluster:
                    options.append(by_cluster.setdefault(other.cluster, Alternative(other.cluster, other)))
                if feature not in by_cluster[other.cluster].features:
                    by_cluster[other.cluster].add(feature)
        return options

    def _for_name(
        self, row: Row, options: list[Alternative], referent: Referent | None, *, scored: bool
    ) -> list[Alternative]:
        assert row.name is not None
        # A term that is used before its definition goes by the name that it is defined as.
        name = referent.names[0] if referent and referent.names and row.name.kind == "term" else row.name
        present = {option.cluster for option in options}
        similar = dict.fromkeys(
            cluster for term in self._terms(name) for cluster in self._by_term.get(term, ())
        )
        own = self._by_referent.get(referent) if referent else None
        options += [
            Alternative(cluster, cluster.last)
            for cluster in similar
            if cluster not in present and cluster is not own
        ]
        kept, matching, c = [], [], self._surface.columns
        for option in options:
            assert option.cluster is not None
            found = relations(name, option.cluster, self._shortens) if name.kind == "name" else []
            if matches := bool(found) and found[0][0] in MATCHES and not title_clash(name, option.cluster):
                matching.append(option)
                if option.odds is None or option.odds < 0:
                    option.antecedent, option.arc = found[0][2] or option.cluster.last, -1
            elif option.odds is None or option.odds < _FLOOR_FOR_NAMES:
                continue
            elif found:
                option.odds = min(option.odds, _CEILING_FOR_OTHER_NAMES)
            headed = self._salience.in_heading(option.cluster.last)
            option.add(
                *name_features(row, name, option.cluster, found, typed=self._typed, headed=headed),
                *agreement_features(row, option.cluster),
                *self._usage.features(name, option.cluster),
            )
            if matches and not scored:
                option.add("the name is no mention", f"the name is no mention, and {found[0][0]}")
            elif option.odds is None:
                option.add("the name is beyond the scorer's reach")
            if self._has(option.cluster, row.subject):
                option.add("the name is an object, and the chain has its subject")
            elif self._has(option.cluster, c.subject(c.heads[row.head])):
                option.add("the chain has the subject of the name's own clause")
            kept.append(option)
        rank_matches(matching, self._surface)
        for option in kept if matching else ():
            if option not in matching:
                option.add("another chain matches the name, and this one does not")
        if name.glosses and (before := self._named.get(name.glosses)) and before.cluster:
            kept = [option for option in kept if option.cluster is not before.cluster]
            kept.append(
                Alternative(before.cluster, before, features=(*bracket_features(name, name.glosses),))
            )
        return kept

    def _for_mention(self, row: Row, options: list[Alternative]) -> list[Alternative]:
        quoted = self._speech.speaker(row.head) if row.pronoun in _SPEAKING else None
        offers = self._speech.hearers(row) if row.pronoun == "you" else self._salience.offers(row)
        options = self._offered(row, options, offers)
        if in_chat := self._chat.covers(row):
            options = self._offered(row, options, self._chat.offers(row))
        if row.pronoun == "they" and (group := self._salience.group(row)):
            if group.members:
                # A scorer cannot offer a group. It shows one by good odds for every member.
                odds = {option.cluster: option.odds or 0 for option in options}
                group.odds = max(0, min(odds.get(member.cluster, 0) for member in group.members))
            self._merge(options, group)
        elif row.pronoun == "I" and quoted:
            self._merge(options, Alternative(quoted.cluster, quoted.antecedent))
        elif row.pronoun == "you" and (hearer := self._salience.hearer(row)):
            heard = self._by_referent[hearer[0]]
            # A scorer cannot offer a speaker who has no mention yet, so that counts as even odds.
            self._merge(
                options, Alternative(heard, heard.last, None if heard.last else 0.0, features=(hearer[1],))
            )
        for option in options:
            if (cluster := option.cluster) is None:
                continue
            if ITEM_OF_LIST in option.features:
                option.odds = 0.0  # No scorer counts the items of a list.
            if in_chat:
                option.antecedent = self._chat.introduction(cluster) or option.antecedent
                option.odds = _FLOOR if option.odds is None and row.in_chain else option.odds
            elif option.odds is None:
                option.add(f"the scorer does not offer it for {kind_of(row)}")
            if self._has(cluster, row.subject):
                option.add(f"{kind_of(row)} is an object, and the chain has its subject")
            option.add(*mention_features(row, cluster, self._surface), *agreement_features(row, cluster))
            if row.pronoun in _SPEAKING:
                option.add(*self._speech.features(row, option))
        return options

    @staticmethod
    def _merge(options: list[Alternative], option: Alternative) -> None:
        same = (other for other in options if other.cluster and other.cluster is option.cluster)
        if present := next(same, None):
            present.add(*option.features)
        else:
            options.append(option)

    def _has(self, cluster: PartialCluster, head: int) -> bool:
        return head in self._heads and self._heads[head].cluster is cluster

    def _scaled(self, row: Row) -> str:
        """Where the features know what the scorer does not, its odds get a weight too."""
        if self._mode != "weighed":
            return ""
        if row.name:
            return "the scorer's odds for a name"
        if self._chat.covers(row):
            return f"the scorer's odds for {pronoun_class(row)} in a chat"
        if row.pronoun in _SPEAKING and self._speech.speaker(row.head):
            return f"the scorer's odds for a quoted {kind_of(row)}"
        return "the scorer's odds for an ordinal" * (self._surface.ordinal(row.start, row.end) is not None)

    def _choose(self, row: Row, options: list[Alternative]) -> None:
        weights, scaled = self._weights, self._scaled(row)
        scale, floor = 1 + weights.get(scaled, 0), _FLOOR_FOR_NAMES if row.name else _FLOOR
        for option in options:
            if option.odds is not None:
                option.odds = max(option.odds, floor)
            # The options are kept for explanations, and a book's would hold millions of equal strings.
            if (weighed := self._weighed.get(option.features)) is None:
                weight = sum([weights.get(feature, 0) for feature in option.features])
                weighed = self._weighed[option.features] = option.features, weight
            option.features, option.score = weighed[0], scale * (option.odds or 0) + weighed[1]
        row.refitted = bool(scaled) and not row.name
        if self._observer:
            self._observer(row, options, scaled)
        # A tie goes to the root.
        row.options = ranked = sorted([NEW_CHAIN, *options], key=lambda option: -option.score)
        shares = [exp(option.score - ranked[0].score) for option in ranked]
        alike = self._chat.alike(ranked) if self._chat.covers(row) else [0]
        row.probability = sum([shares[index] for index in alike]) / sum(shares)
        other = ranked[0].antecedent
        pointed = not row.name or (ranked[0].arc >= 0 and (ranked[0].odds or 0) > 0)
        if other and other.candidate >= 0 and row.in_chain and pointed and self._mode == "weighed":
            # A name is a mention after all if a pronoun, a description or a likely arc points to it.
            other.in_chain = True
