"""The cheapest set of columns that covers every row exactly once, by branch and bound.

Each branch decides whether two neighbouring leaves lie under one matched node or apart. Once all such
pairs are decided, what remains is an assignment problem, whose relaxation is integral.
"""

import numpy as np

from ..jit import kernel
from .simplex import reset_basis, solve_relaxation

_TOGETHER, _APART = 1, 2
# A forbidden column keeps its place at a price that no match would pay, so any basis stays feasible.
_PENALTY = 300.0
_PIVOTS_PER_ROW = 60
# A pivot takes rows² steps. With this many steps for each node of the budget, only long texts run out of them.
_STEPS_PER_NODE = 2_000_000


@kernel
def cheapest_partition(
    columns: np.ndarray, costs: np.ndarray, rows: int, fallback: np.ndarray, node_budget: int
) -> tuple[np.ndarray, bool]:
    """Returns the chosen columns and whether they are proven cheapest.

    `fallback` is any valid choice of finite cost. Column r covers row r alone; its cost may be infinite.
    """
    best, best_cost = fallback, 0.0
    for column in fallback:
        best_cost += costs[column]
    tolerance, forbidden = 1e-7 * (1.0 + best_cost), _PENALTY * (1.0 + best_cost)
    basis, inverse, values = np.empty(rows, np.int64), np.empty((rows, rows)), np.empty(rows)
    reset_basis(basis, inverse, values)
    priced, decisions, trail = (np.empty(len(costs)), np.zeros(rows + 1, np.int64), np.zeros(rows + 1, np.int64))
    pending = [(0, 0, 0)]
    exact, depth, since_reset = True, 0, 0
    pivots_left = node_budget * _STEPS_PER_NODE // (rows * rows + len(costs)) + rows

    for _ in range(node_budget):
        if len(pending) == 0 or pivots_left <= 0:
            break
        level, boundary, decision = pending.pop()
        while depth >= level and depth > 0:
            decisions[trail[depth]] = 0
            depth -= 1
        depth, trail[level], decisions[boundary] = level, boundary, decision
        _price(columns, costs, decisions, forbidden, priced)
        if since_reset > 40 * rows:  # rounding errors add up in the inverse
            reset_basis(basis, inverse, values)
            since_reset = 0
        most_pivots = min(_PIVOTS_PER_ROW * rows, pivots_left)
        bound, pivots = solve_relaxation(
            columns, priced, basis, inverse, values, most_pivots, best_cost - tolerance, tolerance / 2
        )
        since_reset, pivots_left = since_reset + pivots, pivots_left - pivots
        if bound >= best_cost - tolerance:
            continue
        chosen, cost = _round(columns, costs, basis, values)
        if cost < best_cost:
            best, best_cost = chosen, cost
        if bound >= best_cost - tolerance:
            continue
        boundary, together = _most_divided_boundary(columns, basis, values, decisions)
        if boundary < 0:
            exact = False
            continue
        pending.append((level + 1, boundary, _APART if together else _TOGETHER))
        pending.append((level + 1, boundary, _TOGETHER if together else _APART))
    return best, exact and len(pending) == 0


@kernel
def _price(columns: np.ndarray, costs: np.ndarray, decisions: np.ndarray, forbidden: float, out: np.ndarray) -> None:
    cuts = np.zeros(len(decisions), np.int64)
    for boundary in range(1, len(decisions)):
        cuts[boundary] = cuts[boundary - 1] + (decisions[boundary] == _APART)
    for column in range(len(costs)):
        out[column] = min(costs[column], forbidden)
        for side in (0, 2):
            start, end = columns[column, side], columns[column, side + 1]
            if end > start and (
                decisions[start] == _TOGETHER or decisions[end] == _TOGETHER or cuts[end - 1] > cuts[start]
            ):
                out[column] = forbidden


@kernel
def _round(columns: np.ndarray, costs: np.ndarray, basis: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, float]:
    """Take the columns that the relaxation uses by more than half, which cannot overlap, and fill the gaps."""
    rows = len(basis)
    covered, chosen = np.zeros(rows, np.bool_), np.empty(rows, np.int64)
    count, cost = 0, 0.0
    for place in range(2 * rows):
        column = basis[place] if place < rows else place - rows
        if values[place] > 0.501 if place < rows else not covered[column]:
            for side in (0, 2):
                for row in range(columns[column, side], columns[column, side + 1]):
                    if covered[row]:
                        return chosen[:0], np.inf
                    covered[row] = True
            chosen[count] = column
            count, cost = count + 1, cost + costs[column]
    return chosen[:count], cost


@kernel
def _most_divided_boundary(
    columns: np.ndarray, basis: np.ndarray, values: np.ndarray, decisions: np.ndarray
) -> tuple[int, bool]:
    """The undecided boundary that the relaxation half spans and half cuts, and whether it leans to spanning."""
    spanned = np.zeros(len(decisions))
    for row in range(len(basis)):
        for side in (0, 2):
            for boundary in range(columns[basis[row], side] + 1, columns[basis[row], side + 1]):
                spanned[boundary] += values[row]
    found, doubt = -1, 1e-4
    for boundary in range(len(decisions)):
        if decisions[boundary] == 0 and min(spanned[boundary], 1 - spanned[boundary]) > doubt:
            found, doubt = boundary, min(spanned[boundary], 1 - spanned[boundary])
    return found, spanned[found] > 0.5
