"""Approximate nearest neighbours, numbered in the order in which they were added."""

from typing import Any

import numpy as np
from usearch.index import Index

CANDIDATES = 20
LEAST_COSINE = 0.3
# How many nodes a search keeps in view. With half as many, a crowd of other texts hides one near neighbour in twenty.
_BREADTH = 96


class CandidateIndex:
    def __init__(self, width: int) -> None:
        self._graph = Index(
            ndim=width, metric="cos", dtype="i8", connectivity=16, expansion_add=_BREADTH, expansion_search=_BREADTH
        )

    def __len__(self) -> int:
        return len(self._graph)

    def add(self, keys: list[int], vectors: np.ndarray) -> None:
        if keys:
            # One thread builds the same graph every time.
            self._graph.add(np.array(keys, np.uint64), vectors.astype(np.float32), threads=1)

    def nearest(
        self, vectors: np.ndarray, count: int = CANDIDATES, least: float = LEAST_COSINE
    ) -> list[list[tuple[int, float]]]:
        """For each vector, keys and cosines, nearest first."""
        if not len(self) or not len(vectors):
            return [[] for _ in vectors]
        found: Any = self._graph.search(vectors.astype(np.float32), count)
        keys = np.atleast_2d(found.keys)
        filled = np.arange(keys.shape[1]) < np.reshape(getattr(found, "counts", count), (-1, 1))
        cosines = 1 - np.where(filled, found.distances, np.inf).astype(float)
        rows = zip(keys.tolist(), cosines.tolist(), (cosines >= least).sum(1).tolist(), strict=True)
        return [list(zip(near[:size], likeness[:size], strict=True)) for near, likeness, size in rows]

    def to_bytes(self) -> bytes:
        return bytes(self._graph.save() or b"")

    def from_bytes(self, data: bytes) -> None:
        self._graph.load(data)
