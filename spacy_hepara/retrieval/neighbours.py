"""Candidate pairs within one collection."""

from collections.abc import Iterator, Sequence

import numpy as np

from .analyst import Analysed
from .index import CANDIDATES, LEAST_COSINE, CandidateIndex

_BLOCK = 1024


def stack(texts: Sequence[Analysed]) -> np.ndarray:
    return np.array([text.vector for text in texts], np.float32)


def candidate_pairs(
    texts: Sequence[Analysed], count: int = CANDIDATES, least: float = LEAST_COSINE
) -> Iterator[tuple[int, int, float]]:
    """Each pair once, with its cosine, if either text is among the other's `count` nearest."""
    if not texts:
        return
    index = CandidateIndex(len(texts[0].vector))
    blocks = [range(start, min(start + _BLOCK, len(texts))) for start in range(0, len(texts), _BLOCK)]
    for block in blocks:
        index.add(list(block), stack(texts[block.start : block.stop]))
    given = np.full((len(texts), count + 1), -1, np.int32)
    for block in blocks:
        for row, found in zip(
            block, index.nearest(stack(texts[block.start : block.stop]), count + 1, least), strict=True
        ):
            given[row, : len(found)] = [other for other, _ in found]
            for other, cosine in found:
                if other > row or (other < row and row not in given[other]):
                    yield min(row, other), max(row, other), cosine
