"""The recursive autoencoder: 2d -> d -> 2d, applied bottom-up, one tree level of many texts at a time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from ..jit import kernel
from ..trees.tree import BinaryTree
from .layers import unit


class ForestBatch(NamedTuple):
    """Nodes are numbered by level: first the leaves of all the trees, then the nodes just above leaves, and so on."""

    leaves: Any
    children: Any
    levels: Any  # the first node of each inner level, and the count of nodes
    order: Any  # the nodes again, tree by tree


def forest_batch(trees: Sequence[BinaryTree], leaf_vectors: np.ndarray) -> ForestBatch:
    sizes, joins = np.array([len(tree) for tree in trees]), np.array([len(tree.children) for tree in trees])
    children = np.concatenate([tree.children for tree in trees]) + (sizes.cumsum() - sizes).repeat(joins)[:, None]
    levels = _heights(children, sizes, joins)
    order = np.argsort(np.argsort(levels, kind="stable"))
    by_level = children[np.argsort(levels[levels > 0], kind="stable")]
    return ForestBatch(leaf_vectors, order[by_level], np.bincount(levels, minlength=1).cumsum(), order)


@kernel
def _heights(children: np.ndarray, sizes: np.ndarray, joins: np.ndarray) -> np.ndarray:
    heights, end, row = np.zeros(sizes.sum(), np.int64), 0, 0
    for tree in range(len(sizes)):
        end += sizes[tree]
        for node in range(end - joins[tree], end):
            heights[node] = 1 + max(heights[children[row, 0]], heights[children[row, 1]])
            row += 1
    return heights


class RecursiveAutoencoder(nn.Module):
    """Rebuilds each pair of children or, if `unfolding` (Socher et al. 2011), all the leaves under each node."""

    def __init__(self, *, width: int, unfolding: bool) -> None:
        super().__init__()
        self.encode = nn.Linear(2 * width, width)
        self.decode = nn.Linear(width, 2 * width)
        self.unfolding = unfolding

    def forward(self, batch: ForestBatch, wanted: Any = None) -> Tensor | tuple[Tensor]:
        """Gives the node vectors. It learns from no targets, so any second argument asks for the loss."""
        first = len(batch.leaves)
        nodes = batch.leaves.new_zeros(len(batch.order), batch.leaves.shape[1])
        nodes[:first] = unit(batch.leaves)
        for start, end in pairwise(batch.levels.tolist()):
            pairs = nodes.index_select(0, batch.children[start - first : end - first].flatten())
            # Unit length keeps the encoder from shrinking its codes to make them easy to rebuild.
            nodes[start:end] = unit(torch.tanh(self.encode(pairs.view(end - start, -1))))
        if wanted is None:
            return (nodes[batch.order],)
        loss = self._loss(nodes, batch.children, first)
        return loss if self.training else (loss,)

    def _loss(self, nodes: Tensor, children: Tensor, first: int) -> Tensor:
        """The mean squared distance between a vector and its reconstruction."""
        codes, below = nodes[first:], children.flatten()
        errors = []
        while len(codes):
            rebuilt = self.decode(codes).view(len(below), -1)
            deeper = (below >= first) & self.unfolding
            errors.append((rebuilt[~deeper] - nodes.detach()[below[~deeper]]).square().sum(1))
            codes, below = rebuilt[deeper], children[below[deeper] - first].flatten()
        return torch.cat(errors).mean()
