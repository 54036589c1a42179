"""A binary tree over a text's words, held as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np


@dataclass(frozen=True, slots=True, eq=False)
class BinaryTree:
    """Nodes 0 to n - 1 are the leaves, in text order. Node n + k joins `children[k]`; the last is the root."""

    spans: np.ndarray  # each leaf's [start, end] in characters
    children: np.ndarray
    ranges: np.ndarray  # each node's [first, past the last] leaves

    def __len__(self) -> int:
        return len(self.ranges)

    def __eq__(self, other: object) -> bool:
        return (
            isinstance(other, BinaryTree)
            and np.array_equal(self.spans, other.spans)
            and np.array_equal(self.children, other.children)
        )

    @property
    def n_leaves(self) -> int:
        return len(self.spans)

    def brackets(self, text: str) -> str:
        """The tree in writing: `(a (b c))`."""
        nodes = [text[start:end] for start, end in self.spans.tolist()]
        for left, right in self.children.tolist():
            nodes.append(f"({nodes[left]} {nodes[right]})")
        return nodes[-1] if nodes else ""


class TreeBuilder:
    def __init__(self, n_leaves: int) -> None:
        self.ranges = [(leaf, leaf + 1) for leaf in range(n_leaves)]
        self.children: list[tuple[int, int]] = []

    def join(self, left: int, right: int) -> int:
        self.children.append((left, right))
        self.ranges.append((self.ranges[left][0], self.ranges[right][1]))
        return len(self.ranges) - 1

    def join_balanced(self, nodes: Sequence[int]) -> int:
        """Pair neighbours again and again, which gives m nodes a hierarchy of depth log m."""
        while len(nodes) > 1:
            paired = [self.join(left, right) for left, right in zip(nodes[::2], nodes[1::2], strict=False)]
            nodes = [*paired, *nodes[2 * len(paired) :]]
        return nodes[0]

    def finish(self, tops: Sequence[int], spans: Sequence[tuple[int, int]]) -> BinaryTree:
        """Join what is still apart, such as the sentences."""
        if tops:
            self.join_balanced(sorted(tops, key=self.ranges.__getitem__))
        flat = (np.fromiter(chain.from_iterable(rows), np.int32) for rows in (spans, self.children, self.ranges))
        return BinaryTree(*(array.reshape(-1, 2) for array in flat))
