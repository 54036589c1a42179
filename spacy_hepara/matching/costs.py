"""The costs of nodes and node pairs, and the minimal matches of a batch of pairs under them.

Texts 2k and 2k + 1 are pair k; `bounds` cuts the nodes of all the texts apart. A result gives each leaf the
number of its item, and each item its cost.
"""

import numpy as np

from ..jit import kernel
from .match import UNMATCHED, count_leaves, solve, sum_over_leaves

# Rounded costs make ties real ties, whatever the last bits of a batch's arithmetic.
_GRAIN = 1e-4
# A word is left unmatched unless a partner is likelier than this.
_EXTRA_SHARE = 0.5
# What each word beyond the first two adds to a pair, so that phrases match only where their words cannot.
_PHRASE_COST = 0.04
_LONGEST_PHRASE = 8


@kernel
def _distance(a: np.ndarray, b: np.ndarray) -> float:
    total = 0.0
    for axis in range(len(a)):
        total += (a[axis] - b[axis]) ** 2
    return np.sqrt(total)


@kernel
def thesis_costs(
    a_ranges: np.ndarray, b_ranges: np.ndarray, a_vectors: np.ndarray, b_vectors: np.ndarray
) -> np.ndarray:
    """The terms of S(M): the distance between two nodes, times the leaves under both."""
    costs = np.empty((len(a_ranges), len(b_ranges)))
    for a in range(len(a_ranges)):
        for b in range(len(b_ranges)):
            size = a_ranges[a, 1] - a_ranges[a, 0] + b_ranges[b, 1] - b_ranges[b, 0]
            costs[a, b] = np.rint(_distance(a_vectors[a], b_vectors[b]) * size / _GRAIN) * _GRAIN
    return costs


@kernel
def _weighted_sums(shares: np.ndarray, weights: np.ndarray, rows: int, columns: int) -> np.ndarray:
    sums = np.zeros((rows + 1, columns + 1))
    for row in range(rows):
        running = 0.0
        for column in range(columns):
            running += weights[row] * shares[row, column]
            sums[row + 1, column + 1] = sums[row, column + 1] + running
    return sums


@kernel
def learned_costs(
    a_ranges: np.ndarray,
    b_ranges: np.ndarray,
    a_vectors: np.ndarray,
    b_vectors: np.ndarray,
    shares: np.ndarray,
    weights: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """`shares[side, i, j]` is the probability that word j of the other side says what word i does.

    A pair costs the weight of its words that the other node fails to account for. Phrases also pay for their
    size and, as in the thesis, for the distance between their vectors.
    """
    a_leaves, b_leaves = count_leaves(a_ranges), count_leaves(b_ranges)
    forth = _weighted_sums(shares[0], weights[0], a_leaves, b_leaves)
    back = _weighted_sums(shares[1], weights[1], b_leaves, a_leaves)
    a_weights, b_weights = sum_over_leaves(a_ranges, weights[0]), sum_over_leaves(b_ranges, weights[1])
    costs = np.full((len(a_ranges), len(b_ranges)), np.inf)
    for a in range(len(a_ranges)):
        a0, a1 = a_ranges[a, 0], a_ranges[a, 1]
        for b in range(len(b_ranges) if a1 - a0 < _LONGEST_PHRASE else 0):
            b0, b1 = b_ranges[b, 0], b_ranges[b, 1]
            size, weight = a1 - a0 + b1 - b0, a_weights[a] + b_weights[b]
            cost = weight - (forth[a1, b1] - forth[a0, b1] - forth[a1, b0] + forth[a0, b0])
            cost -= back[b1, a1] - back[b0, a1] - back[b1, a0] + back[b0, a0]
            if size <= _LONGEST_PHRASE and cost < _EXTRA_SHARE * weight:
                if size > 2:
                    cost += _PHRASE_COST * (size - 2) * weight / size * (2 + _distance(a_vectors[a], b_vectors[b]))
                costs[a, b] = np.rint(max(cost, 0.0) / _GRAIN) * _GRAIN
    a_extras, b_extras = np.full(len(a_ranges), np.inf), np.full(len(b_ranges), np.inf)
    for leaf in range(a_leaves):
        a_extras[leaf] = np.rint(_EXTRA_SHARE * a_weights[leaf] / _GRAIN) * _GRAIN
    for leaf in range(b_leaves):
        b_extras[leaf] = np.rint(_EXTRA_SHARE * b_weights[leaf] / _GRAIN) * _GRAIN
    return costs, a_extras, b_extras


@kernel
def _number_leaves(ranges: np.ndarray, nodes: np.ndarray, items: np.ndarray) -> None:
    for item in range(len(nodes)):
        if nodes[item] != UNMATCHED:
            for leaf in range(ranges[nodes[item], 0], ranges[nodes[item], 1]):
                items[leaf] = item


def solve_batch(
    ranges: np.ndarray,
    vectors: np.ndarray,
    bounds: np.ndarray,
    longest: int,
    node_budget: int,
    learned: tuple[np.ndarray, np.ndarray] | None,
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Under `learned` shares and weights or, with none, under the thesis's cost. Also says which are proven."""
    pairs = len(bounds) // 2
    items, paid = np.full((2 * pairs, longest), -1), np.zeros((pairs, 2 * longest))
    exact = np.empty(pairs, bool)
    edges = bounds.tolist()
    for pair in range(pairs):
        a, b = slice(edges[2 * pair], edges[2 * pair + 1]), slice(edges[2 * pair + 1], edges[2 * pair + 2])
        nodes = ranges[a], ranges[b], vectors[a], vectors[b]
        if learned is None:
            costs = thesis_costs(*nodes), np.full(len(nodes[0]), np.inf), np.full(len(nodes[1]), np.inf)
        else:
            costs = learned_costs(*nodes, learned[0][2 * pair : 2 * pair + 2], learned[1][2 * pair : 2 * pair + 2])
        chosen, item_costs, exact[pair] = solve(*nodes[:2], *costs, node_budget)
        paid[pair, : len(chosen)] = item_costs
        _number_leaves(nodes[0], chosen[:, 0], items[2 * pair])
        _number_leaves(nodes[1], chosen[:, 1], items[2 * pair + 1])
    return items, paid, exact
