"""How one document's key and response chains intersect: all that any metric needs to know.

The official scorers disagree on repeated spans:
- A span twice in one chain counts once for CorefUD's, and much as in two chains for the reference scorer.
- A response span in two chains counts in both for CorefUD's, whose recall looks in the last. For the
  reference scorer the first chain keeps it, and if the key lacks it, every copy is wrong.
- A key span in two chains counts in both. CorefUD's precision looks in the last, as do the reference
  scorer's MUC, B³ and LEA.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

Clusters = Iterable[Iterable[Hashable]]
Chains = list[list[Hashable]]
Cells = dict[tuple[int, int], int]


@dataclass(frozen=True, slots=True)
class Overlap:
    """A sparse contingency table. Its cells are (key chain, response chain).

    The sets of cells are one and the same unless a mention is repeated on one side. Each metric of the
    official scorers then has its own way of counting.
    """

    key: Chains
    response: Chains
    corefud: bool
    """Whether to follow the CorefUD scorer where it differs from the CoNLL reference scorer 8.01."""
    shared: Cells
    """The mentions that two chains have in common."""
    copies: Cells
    """The same, counting every copy in the key chain."""
    owned: Cells
    """With each mention in its last chain alone."""
    recall: Cells
    precision: Cells

    @property
    def repeats(self) -> bool:
        return self.shared is not self.owned

    @classmethod
    def of(cls, key: Clusters, response: Clusters, *, corefud: bool = False) -> Overlap:
        ours = [chain for chain in map(list, key) if chain]
        in_key = _last_chains(ours)
        theirs = [chain for chain in map(list, response) if chain]
        in_response = _last_chains(theirs)
        if not corefud and len(in_response) < sum(map(len, theirs)):
            theirs = _first_copies(theirs, in_key)
            in_response = _last_chains(theirs)
        owned = Counter((in_key[mention], r) for mention, r in in_response.items() if mention in in_key)
        if len(in_key) + len(in_response) == sum(map(len, ours + theirs)):
            return cls(ours, theirs, corefud, owned, owned, owned, owned, owned)
        all_key, all_response = _all_chains(ours), _all_chains(theirs)
        both = [mention for mention in in_response if mention in in_key]
        shared = Counter((k, r) for mention in both for k in all_key[mention] for r in all_response[mention])
        if not corefud:
            copies = Counter(
                (k, in_response[m]) for k, chain in enumerate(ours) for m in chain if m in in_response
            )
            return cls(ours, theirs, corefud, shared, copies, owned, owned, owned)
        recall = Counter((k, in_response[mention]) for mention in both for k in all_key[mention])
        precision = Counter((in_key[mention], r) for mention in both for r in all_response[mention])
        return cls(ours, theirs, corefud, shared, shared, owned, recall, precision)

    def with_twinless_singletons(self) -> Overlap:
        """The table that the 2012 shared task gave to B³ and CEAF, reconstructed.

        Spurious singletons leave the response. Then each side gains, as singletons, the other's mentions
        that it lacks.
        """
        in_key = _last_chains(self.key)
        response = [chain for chain in self.response if len(chain) > 1 or chain[0] in in_key]
        in_response = _last_chains(response)
        return Overlap.of(
            self.key + [[mention] for mention in in_response if mention not in in_key],
            response + [[mention] for mention in in_key if mention not in in_response],
            corefud=self.corefud,
        )


def _last_chains(chains: Chains) -> dict[Hashable, int]:
    return {mention: number for number, chain in enumerate(chains) for mention in chain}


def _all_chains(chains: Chains) -> dict[Hashable, set[int]]:
    homes: dict[Hashable, set[int]] = {}
    for number, chain in enumerate(chains):
        for mention in chain:
            homes.setdefault(mention, set()).add(number)
    return homes


def _first_copies(response: Chains, in_key: dict[Hashable, int]) -> Chains:
    """Without the later copies of a key mention. Every copy of a spurious mention stays."""
    seen = set()
    chains = []
    for chain in response:
        kept = []
        for mention in chain:
            if mention not in seen:
                kept.append(mention)
            if mention in in_key:
                seen.add(mention)
        if kept:
            chains.append(kept)
    return chains
