"""All that is kept of a text for comparing it."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from .leaves import FLAGS, OPENS_SENTENCE
from .tree import BinaryTree


@dataclass(frozen=True, slots=True)
class Passage:
    """Some consecutive sentences of a text, as a tree of their own. Offsets count in the whole text."""

    text: str
    start: int
    end: int
    spans: np.ndarray
    leaves: np.ndarray
    ranges: np.ndarray
    vectors: np.ndarray


@dataclass(frozen=True, slots=True)
class Encoding:
    text: str
    tree: BinaryTree
    leaves: np.ndarray
    vectors: np.ndarray

    def sentences(self) -> list[range]:
        starts = np.flatnonzero(self.leaves[:, FLAGS] & OPENS_SENTENCE).tolist()
        return [range(start, end) for start, end in pairwise([*starts, len(self.leaves)])]

    def whole(self) -> Passage:
        return Passage(self.text, 0, len(self.text), self.tree.spans, self.leaves, self.tree.ranges, self.vectors)

    def passage(self, leaves: range) -> Passage:
        first, last, spans = leaves.start, leaves.stop, self.tree.spans
        inside = (self.tree.ranges[:, 0] >= first) & (self.tree.ranges[:, 1] <= last)
        ranges, vectors = self.tree.ranges[inside] - first, self.vectors[inside]
        if ranges[-1, 1] - ranges[-1, 0] < len(leaves):  # two sentences that the whole tree does not join
            ranges = np.vstack([ranges, np.array([0, len(leaves)], ranges.dtype)])
            vectors = np.vstack([vectors, vectors.mean(axis=0)])
        end = int(spans[last, 0]) if last < len(spans) else len(self.text)
        return Passage(
            self.text, int(spans[first, 0]), end, spans[first:last], self.leaves[first:last], ranges, vectors
        )
