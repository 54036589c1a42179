"""The linear relaxation of set partitioning, by a dense revised simplex.

A row is a leaf of either text. A column `(a_start, a_end, b_start, b_end)` covers two ranges of rows, so its
reduced cost is two differences of prefix sums. The first columns cover one row each and are the first basis.
"""

import numpy as np

from ..jit import kernel

_PIVOT = 1e-7


@kernel
def reset_basis(basis: np.ndarray, inverse: np.ndarray, values: np.ndarray) -> None:
    inverse[:] = 0.0
    for row in range(len(basis)):
        basis[row] = row
        inverse[row, row] = 1.0
        # Nearly every vertex is degenerate. Uneven right-hand sides keep the search from cycling.
        values[row] = 1.0 + 1e-6 * ((row + 1) * 0.6180339887498949 % 1.0)


@kernel
def solve_relaxation(
    columns: np.ndarray,
    costs: np.ndarray,
    basis: np.ndarray,
    inverse: np.ndarray,
    values: np.ndarray,
    most_pivots: int,
    cutoff: float,
    tolerance: float,
) -> tuple[float, int]:
    """Improve the basis in place. Returns a lower bound, which holds even if unfinished, and the pivots made."""
    rows = len(basis)
    duals, sums, direction = np.zeros(rows), np.zeros(rows + 1), np.zeros(rows)
    for row in range(rows):
        for other in range(rows):
            duals[other] += costs[basis[row]] * inverse[row, other]
    pivots = 0
    while True:
        for row in range(rows):
            sums[row + 1] = sums[row] + duals[row]
        entering, steepest, reduced = -1, 0.0, 0.0
        for column in range(len(costs)):
            a_start, a_end, b_start, b_end = (
                columns[column, 0],
                columns[column, 1],
                columns[column, 2],
                columns[column, 3],
            )
            gain = costs[column] - (sums[a_end] - sums[a_start] + sums[b_end] - sums[b_start])
            size = a_end - a_start + b_end - b_start
            if gain < steepest * size:
                entering, steepest, reduced = column, gain / size, gain
        bound = sums[rows] + rows * steepest
        if rows * steepest > -tolerance or bound >= cutoff or pivots == most_pivots:
            return bound, pivots

        leaving, step = -1, np.inf
        for row in range(rows):
            direction[row] = 0.0
            for side in (0, 2):
                for covered in range(columns[entering, side], columns[entering, side + 1]):
                    direction[row] += inverse[row, covered]
            if direction[row] > _PIVOT and values[row] < step * direction[row]:
                leaving, step = row, max(values[row], 0.0) / direction[row]
        if leaving < 0:
            return bound, pivots

        for other in range(rows):
            inverse[leaving, other] /= direction[leaving]
            duals[other] += reduced * inverse[leaving, other]
        for row in range(rows):
            if row != leaving and abs(direction[row]) > 1e-12:
                values[row] -= step * direction[row]
                for other in range(rows):
                    inverse[row, other] -= direction[row] * inverse[leaving, other]
        basis[leaving], values[leaving] = entering, step
        pivots += 1
