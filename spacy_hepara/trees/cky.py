"""The best nesting of ranges, by the CKY algorithm."""

import numpy as np

from ..jit import kernel


@kernel
def best_ranges(gains: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """`gains[sentence, first, last]` is what a phrase over those words is worth. Marks the ranges that pay."""
    chosen = np.zeros(gains.shape, np.bool_)
    size = gains.shape[1]
    best, splits = np.zeros((size, size), np.float32), np.zeros((size, size), np.int64)
    for sentence in range(len(lengths)):
        for width in range(lengths[sentence]):
            for first in range(lengths[sentence] - width):
                last = first + width
                inside = -np.inf if width else 0.0
                for split in range(first, last):
                    if best[first, split] + best[split + 1, last] > inside:
                        inside, splits[first, last] = best[first, split] + best[split + 1, last], split
                best[first, last] = inside + max(gains[sentence, first, last], 0.0)
        pending = [(0, lengths[sentence] - 1)]
        while pending:
            first, last = pending.pop()
            chosen[sentence, first, last] = gains[sentence, first, last] > 0 or last - first + 1 == lengths[sentence]
            if last > first:
                pending.append((first, splits[first, last]))
                pending.append((splits[first, last] + 1, last))
    return chosen
