"""The minimal match of two trees: node pairs and lone nodes that hold each leaf exactly once."""

from typing import NamedTuple

import numpy as np

from ..jit import kernel
from .partition import cheapest_partition

UNMATCHED = -1
NODE_BUDGET = 2000


class Match(NamedTuple):
    nodes: np.ndarray  # a row for each item: its node in A and its node in B, or UNMATCHED
    costs: np.ndarray
    exact: bool


def minimal_match(
    a_ranges: np.ndarray,
    b_ranges: np.ndarray,
    pair_costs: np.ndarray,
    a_extras: np.ndarray | None = None,
    b_extras: np.ndarray | None = None,
    *,
    node_budget: int = NODE_BUDGET,
) -> Match:
    """Ranges are `BinaryTree.ranges`. Costs are not negative; an infinite one forbids, as do absent extras.

    Either every leaf may stay unmatched or the two roots may pair, so that a valid match is known from the start.
    Past `node_budget` nodes of search, the result is the best match found, and `exact` is false.
    """
    a_extras = np.full(len(a_ranges), np.inf) if a_extras is None else a_extras
    b_extras = np.full(len(b_ranges), np.inf) if b_extras is None else b_extras
    ranges = (np.ascontiguousarray(array, np.int32) for array in (a_ranges, b_ranges))
    costs = (np.ascontiguousarray(array, np.float64) for array in (pair_costs, a_extras, b_extras))
    return Match(*solve(*ranges, *costs, node_budget))


@kernel
def count_leaves(ranges: np.ndarray) -> int:
    count = 0
    while count < len(ranges) and ranges[count, 1] - ranges[count, 0] == 1:
        count += 1
    return count


@kernel
def sum_over_leaves(ranges: np.ndarray, values: np.ndarray) -> np.ndarray:
    totals = np.zeros(len(ranges))
    for node in range(len(ranges)):
        for leaf in range(ranges[node, 0], ranges[node, 1]):
            totals[node] += values[leaf]
    return totals


@kernel
def solve(
    a_ranges: np.ndarray,
    b_ranges: np.ndarray,
    pair_costs: np.ndarray,
    a_extras: np.ndarray,
    b_extras: np.ndarray,
    node_budget: int,
) -> tuple[np.ndarray, np.ndarray, bool]:
    """`minimal_match` for compiled callers."""
    a_leaves, b_leaves = count_leaves(a_ranges), count_leaves(b_ranges)
    rows = a_leaves + b_leaves
    items = [(leaf, UNMATCHED, a_extras[leaf]) for leaf in range(a_leaves)]
    for leaf in range(b_leaves):
        items.append((UNMATCHED, leaf, b_extras[leaf]))
    # An item that costs as much as leaving its leaves unmatched is never needed.
    a_alone, b_alone = sum_over_leaves(a_ranges, a_extras), sum_over_leaves(b_ranges, b_extras)
    for b in range(b_leaves, len(b_ranges)):
        if b_extras[b] < b_alone[b]:
            items.append((UNMATCHED, b, b_extras[b]))
    for a in range(len(a_ranges)):
        if a_extras[a] < a_alone[a]:
            items.append((a, UNMATCHED, a_extras[a]))
        for b in range(len(b_ranges)):
            if pair_costs[a, b] < a_alone[a] + b_alone[b]:
                items.append((a, b, pair_costs[a, b]))

    columns, costs = np.zeros((len(items), 4), np.uint32), np.empty(len(items))
    leaves_alone = 0.0
    for index in range(len(items)):
        a, b, costs[index] = items[index]
        if a != UNMATCHED:
            columns[index, 0], columns[index, 1] = a_ranges[a, 0], a_ranges[a, 1]
        if b != UNMATCHED:
            columns[index, 2], columns[index, 3] = a_leaves + b_ranges[b, 0], a_leaves + b_ranges[b, 1]
        if index < rows:
            leaves_alone += costs[index]
    if columns[-1, 1] - columns[-1, 0] + columns[-1, 3] - columns[-1, 2] == rows:
        fallback = np.arange(len(items) - 1, len(items))
    elif leaves_alone < np.inf:
        fallback = np.arange(0, rows)
    else:
        raise ValueError("Either every leaf must be allowed to stay unmatched, or the roots to pair.")

    chosen, exact = cheapest_partition(columns, costs, rows, fallback, node_budget)
    nodes, paid = np.empty((len(chosen), 2), np.int64), np.empty(len(chosen))
    for index in range(len(chosen)):
        nodes[index, 0], nodes[index, 1], paid[index] = items[chosen[index]]
    return nodes, paid, exact
