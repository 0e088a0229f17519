from itertools import product

import numpy as np
import pytest

from coreftree.parsing.eisner import best_tree


def is_projective_tree(heads):
    def ancestors(token):
        path = [token]
        for _ in heads:
            path.append(heads[path[-1]])
        return path

    roots = [token for token, head in enumerate(heads) if token == head]
    return len(roots) == 1 and all(
        ancestors(between)[-1] == roots[0] and head in ancestors(between)
        for token, head in enumerate(heads)
        for between in range(min(token, head), max(token, head) + 1)
    )


@pytest.mark.parametrize("length", range(1, 6))
def test_the_tree_is_the_best_of_all(length):
    trees = [list(heads) for heads in product(range(length), repeat=length) if is_projective_tree(heads)]
    scores = np.random.default_rng(length).normal(size=(20, length, length)).astype(np.float32)
    expected = [max(trees, key=lambda heads: table[range(length), heads].sum()) for table in scores]
    assert list(map(best_tree, scores)) == expected
