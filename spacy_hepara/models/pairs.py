"""The input and output of every module that judges pairs. Texts 2k and 2k + 1 are pair k."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import Tensor

from ..matching.costs import solve_batch
from ..trees.encoding import Passage
from ..trees.leaves import COLUMNS

# A leaf in no group, and a leaf of a pair whose groups are not known.
UNLINKED, UNMARKED = -1, -2


class PairBatch(NamedTuple):
    leaves: Any  # texts by leaves by columns, padded
    lengths: Any
    vectors: Any  # the nodes of all the texts, one text after another
    ranges: Any
    bounds: Any
    word_pairs: Any  # the table of related words
    word_relations: Any
    node_budget: Any
    at_a_glance: Any  # whether the judge may spare effort, and report the pairs that need more


class PairTargets(NamedTuple):
    allowed: Any  # pairs by relations: which of them each pair's label allows
    groups: Any  # texts by leaves: the group of corresponding words that each leaf is in
    grades: Any  # each pair's similarity, or NaN


class Verdicts(NamedTuple):
    relations: Any  # probabilities
    similarity: Any
    items: Any  # the item of the match that each leaf is in
    costs: Any  # of each item
    exact: Any
    conflicts: Any  # for each leaf, the log odds that it clashes with its partner
    doubtful: Any  # the pairs for which a glance was not enough


def pair_batch(
    pairs: Sequence[tuple[Passage, Passage]], tables: dict[str, np.ndarray], node_budget: int, at_a_glance: bool = False
) -> PairBatch:
    passages = [passage for pair in pairs for passage in pair]
    lengths = np.array([len(passage.leaves) for passage in passages])
    leaves = np.zeros((len(passages), lengths.max(), COLUMNS), np.int64)
    leaves[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate([passage.leaves for passage in passages])
    return PairBatch(
        leaves,
        lengths,
        np.concatenate([passage.vectors for passage in passages]),
        np.concatenate([passage.ranges for passage in passages]),
        np.cumsum([0, *(len(passage.ranges) for passage in passages)]),
        tables["pairs"],
        tables["relations"],
        np.array(node_budget),
        np.array(at_a_glance),
    )


def as_arrays(*tensors: Tensor) -> list[np.ndarray]:
    return [np.ascontiguousarray(tensor.detach().cpu().numpy()) for tensor in tensors]


def minimal_matches(batch: PairBatch, learned: tuple[Tensor, Tensor] | None = None) -> list[Tensor]:
    """Each leaf's item, each item's cost, and whether each match is proven minimal."""
    ranges, vectors, bounds = as_arrays(batch.ranges, batch.vectors, batch.bounds)
    costs: Any = learned and tuple(as_arrays(*learned))
    found = solve_batch(ranges, vectors, bounds, batch.leaves.shape[1], int(batch.node_budget), costs)
    return [torch.as_tensor(array, device=batch.leaves.device) for array in found]


def partner(texts: Tensor) -> Tensor:
    """Swap the two texts of each pair."""
    return texts.unflatten(0, (-1, 2)).flip(1).flatten(0, 1)


def both_ways(grids: Tensor) -> Tensor:
    """From a grid for each pair to one for each text, with that text's leaves as its rows."""
    return torch.stack([grids, grids.transpose(-2, -1)], dim=1).flatten(0, 1)


def linked(links: Tensor, grids: Tensor) -> Tensor:
    """For each leaf, the cells of its pair's grid, weighted by its links."""
    sides = links.unflatten(0, (-1, 2))
    forth, back = sides[:, 0, :, None] @ grids, sides[:, 1, :, None] @ grids.transpose(1, 2)
    return torch.stack([forth[:, :, 0], back[:, :, 0]], dim=1).flatten(0, 1)


def relation_loss(logits: Tensor, allowed: Tensor) -> Tensor:
    """A label such as `partial` allows several relations, and any of them will do."""
    return (logits.logsumexp(1) - logits.masked_fill(~allowed, -1e4).logsumexp(1)).mean()
