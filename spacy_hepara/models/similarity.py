"""Graded closeness, from 0 to 1."""

import torch
from torch import Tensor, nn

from ..matching.features import FEATURES
from ..trees import leaves as leaf
from .aligner import PAIR_WIDTH, Alignment, Evidence
from .layers import perceptron, rows_at, unit
from .pairs import both_ways

_CLOSENESS = [1.0, 0.8, 0.8, 0.6, 0.55, 0.35, 0.0]


def blended_similarity(evidence: Evidence, alignment: Alignment, links: Tensor, relations: Tensor) -> Tensor:
    """A blend of the verdict, how like its partner each word is, and how like its likest word in the other text."""
    likeness, weights = evidence.likeness, alignment.weights
    words = weights * (0.2 * (links * likeness).sum(2) + 0.5 * likeness.amax(2))
    covered = words.view(len(relations), -1).sum(1) / weights.view(len(relations), -1).sum(1)
    return 0.3 * relations @ relations.new_tensor(_CLOSENESS) + covered


class Grader(nn.Module):
    """The same ingredients and the texts' mean vectors, weighed as graded pairs teach.

    It is not told the texts' lengths, which give away the grades of written pairs and of no others.
    """

    def __init__(self, vector_width: int, width: int) -> None:
        super().__init__()
        self.importance = nn.Linear(width + vector_width + leaf.FLAG_COUNT + 1, 2)
        self.likeness = perceptron(FEATURES + PAIR_WIDTH, 16, 1)
        self.blend = nn.Linear(10, 1)
        for layer in (self.importance, self.likeness[2], self.blend):
            nn.init.zeros_(layer.weight)  # type: ignore[arg-type]

    def forward(self, evidence: Evidence, alignment: Alignment, links: Tensor, relations: Tensor) -> Tensor:
        states, weights, pairs = (
            alignment.states.detach(),
            alignment.weights.detach()[..., None],
            alignment.pairs.detach(),
        )
        described = torch.cat([states, 3 * evidence.vectors, evidence.flags, weights], dim=2)
        in_cover, in_mean = (weights * (0.3 * self.importance(described)).exp()).unbind(2)
        in_cover = in_cover / in_cover.sum(1, keepdim=True)
        best, likest = evidence.likeness.max(2)
        cells = torch.arange(pairs.shape[:3].numel(), device=pairs.device).view(pairs.shape[:3])
        cells = both_ways(cells).gather(2, likest[..., None])[..., 0]
        of_likest = torch.cat([rows_at(evidence.features, cells), rows_at(pairs, cells)], dim=2)
        best = best + 0.5 * self.likeness(of_likest)[..., 0]
        covered, matched = ((in_cover * share).sum(1).view(-1, 2) for share in (best, links.sum(2)))
        means = unit((in_mean[:, None] @ evidence.vectors)[:, 0])
        cosine = (means[::2] * means[1::2]).sum(1)
        same, a_adds, b_adds, *others = relations.detach().unbind(1)
        parts = [covered.amin(1), covered.amax(1), matched.mean(1), cosine, same, a_adds + b_adds, *others]
        return (3 * (covered.mean(1) + cosine / 2 - 1) + self.blend(torch.stack(parts, dim=1))[:, 0]).sigmoid()
