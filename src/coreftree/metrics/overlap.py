"""How one document's key and response chains intersect: all that any metric needs to know."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass

Clusters = Iterable[Iterable[Hashable]]
Cells = dict[tuple[int, int], int]


@dataclass(frozen=True, slots=True)
class Overlap:
    """A sparse contingency table. Its cells are (key chain, response chain)."""

    key: list[list[Hashable]]
    response: list[list[Hashable]]
    shared: Cells
    """The mentions that two chains have in common."""
    owned: Cells
    """The same, but a mention of several key chains counts for the last one alone."""

    @classmethod
    def of(cls, key: Clusters, response: Clusters) -> Overlap:
        """Repeated mentions are treated as the CoNLL reference scorer 8.01 treats them."""
        key_chains = [chain for chain in map(list, key) if chain]
        owner = {mention: k for k, chain in enumerate(key_chains) for mention in chain}
        found: dict[Hashable, int] = {}
        response_chains: list[list[Hashable]] = []
        for cluster in response:
            chain = []
            for mention in cluster:
                if mention not in found:
                    chain.append(mention)
                    if mention in owner:
                        found[mention] = len(response_chains)
            if chain:
                response_chains.append(chain)
        shared = owned = Counter((owner[mention], r) for mention, r in found.items())
        if len(owner) < sum(map(len, key_chains)):
            shared = Counter(
                (k, found[mention]) for k, chain in enumerate(key_chains) for mention in found.keys() & chain
            )
        return cls(key_chains, response_chains, shared, owned)

    def with_twinless_singletons(self) -> Overlap:
        """The table that the 2012 shared task gave to B³ and CEAF, reconstructed.

        Spurious singletons leave the response. Then each side gains, as singletons, the other's mentions
        that it lacks.
        """
        in_key = dict.fromkeys(mention for chain in self.key for mention in chain)
        response = [chain for chain in self.response if len(chain) > 1 or chain[0] in in_key]
        in_response = dict.fromkeys(mention for chain in response for mention in chain)
        return Overlap.of(
            self.key + [[mention] for mention in in_response if mention not in in_key],
            response + [[mention] for mention in in_key if mention not in in_response],
        )
