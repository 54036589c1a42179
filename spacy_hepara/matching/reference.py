"""Slow and plain ways to find a match, to check and to measure the solver against."""

from collections.abc import Iterator
from itertools import islice, permutations

import numpy as np
from scipy.optimize import Bounds, LinearConstraint, milp

from ..trees.tree import BinaryTree


def least_cost_by_milp(
    a: BinaryTree, b: BinaryTree, pairs: np.ndarray, a_extras: np.ndarray, b_extras: np.ndarray
) -> float:
    a_cover, b_cover = (
        (tree.ranges[:, :1] <= np.arange(tree.n_leaves)) & (np.arange(tree.n_leaves) < tree.ranges[:, 1:])
        for tree in (a, b)
    )
    columns = np.block(
        [
            [np.repeat(a_cover, len(b), axis=0), np.tile(b_cover, (len(a), 1))],
            [a_cover, np.zeros((len(a), b.n_leaves))],
            [np.zeros((len(b), a.n_leaves)), b_cover],
        ]
    )
    costs = np.concatenate([pairs.ravel(), a_extras, b_extras])
    allowed = np.isfinite(costs)
    once = LinearConstraint(columns[allowed].T, 1, 1)
    return milp(costs[allowed], constraints=once, integrality=1, bounds=Bounds(0, 1), options={"mip_rel_gap": 0}).fun


def cuts(tree: BinaryTree, node: int | None = None) -> Iterator[list[int]]:
    """Every set of nodes that holds each leaf exactly once, from the root down."""
    node = len(tree) - 1 if node is None else node
    yield [node]
    if node >= tree.n_leaves:
        left, right = tree.children[node - tree.n_leaves].tolist()
        for first in cuts(tree, left):
            yield from (first + second for second in cuts(tree, right))


def least_cost_by_enumeration(a: BinaryTree, b: BinaryTree, pairs: np.ndarray, most: int | None = None) -> float:
    """The thesis's search: try matches of every word, coarsest first, and give up after `most` of them."""
    table = pairs.tolist()
    a_cuts, b_cuts = (sorted(islice(cuts(tree), most), key=len) for tree in (a, b))
    costs = (
        sum(table[x][y] for x, y in zip(ours, order, strict=True))
        for ours in a_cuts
        for theirs in b_cuts
        if len(ours) == len(theirs)
        for order in permutations(theirs)
    )
    return min(islice(costs, most))
