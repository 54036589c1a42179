"""The published judges: the thesis's threshold on S(M), and the dynamic pooling of Socher et al. 2011.

Each knows only paraphrase or not, and says `same` or `unrelated`.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import adaptive_max_pool2d, binary_cross_entropy_with_logits, pad

from ..comparison import RELATIONS
from ..trees import leaves as leaf
from .layers import length_mask
from .pairs import PairBatch, PairTargets, Verdicts, minimal_matches, partner


def _conclude(logits: Tensor, match: list[Tensor], targets: PairTargets | None) -> Tensor | Verdicts:
    if targets is not None:
        return binary_cross_entropy_with_logits(logits, targets.allowed[:, 0].float())
    same = logits.sigmoid()[:, None]
    relations = torch.cat([pad(same, (0, len(RELATIONS) - 2)), 1 - same], dim=1)
    items, costs, exact = match
    conflicts = torch.full_like(items, -100, dtype=torch.float)
    return Verdicts(relations, same[:, 0], items, costs, exact, conflicts, torch.zeros_like(exact))


class ThesisThreshold(nn.Module):
    """Every word is matched, and a pair is a paraphrase if the least S(M) is under one learned threshold."""

    _UNIT = 10.0

    def __init__(self, *, vector_width: int) -> None:
        super().__init__()
        self.threshold = nn.Parameter(torch.tensor([1.0]))
        self.sharpness = nn.Parameter(torch.tensor([0.0]))

    def forward(self, batch: PairBatch, targets: PairTargets | None = None) -> Tensor | Verdicts:
        match = minimal_matches(batch)
        least = match[1].sum(1).float()
        return _conclude((self.threshold - least / self._UNIT) * self.sharpness.exp(), match, targets)


class DynamicPooling(nn.Module):
    """Distances between all nodes, min-pooled to a fixed grid. It finds no match, so it shows the two roots."""

    def __init__(self, *, vector_width: int, grid: int) -> None:
        super().__init__()
        self.grid = grid
        self.classify = nn.Linear(grid * grid + 6, 1)
        nn.init.zeros_(self.classify.weight)

    def forward(self, batch: PairBatch, targets: PairTargets | None = None) -> Tensor | Verdicts:
        texts = batch.vectors.split(batch.bounds.diff().tolist())
        distances = [torch.cdist(a, b) for a, b in zip(texts[::2], texts[1::2], strict=True)]
        grids = torch.cat([-adaptive_max_pool2d(-matrix[None], self.grid) for matrix in distances])
        symmetric = ((grids + grids.transpose(1, 2)) / 2 - 0.8).flatten(1)
        logits = self.classify(torch.cat([symmetric / 4, _surface_features(batch)], dim=1))[:, 0]
        costs = torch.stack([matrix[-1, -1] for matrix in distances])[:, None]
        items = length_mask(batch.lengths).long() - 1
        return _conclude(logits, [items, costs, torch.zeros_like(logits, dtype=torch.bool)], targets)


def _surface_features(batch: PairBatch) -> Tensor:
    """The paper's further features: three on numbers, the difference in length, and the shares of equal words."""
    mask, norms, values = (length_mask(batch.lengths), batch.leaves[..., leaf.NORM], batch.leaves[..., leaf.VALUE])
    found = ((norms[:, :, None] == partner(norms)[:, None]).any(2) & mask).sum(1) / batch.lengths
    numbers = values != 0
    shared = (values[:, :, None] == partner(values)[:, None]).any(2) & numbers
    contained = (shared == numbers).all(1).view(-1, 2)
    columns = [
        contained.all(1),
        shared.any(1)[::2],
        contained.sum(1) == 1,
        (batch.lengths[::2] - batch.lengths[1::2]).abs() / 5,
        4 * found.view(-1, 2).amin(1) - 2,
        4 * found.view(-1, 2).amax(1) - 2,
    ]
    return torch.stack([column.float() for column in columns], dim=1)
