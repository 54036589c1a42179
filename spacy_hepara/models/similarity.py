"""Graded closeness, from 0 to 1."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize

from ..matching.features import FEATURES, LIKENESS
from ..trees import leaves as leaf
from .aligner import PAIR_WIDTH, Alignment, Evidence
from .layers import perceptron
from .pairs import both_ways

_CLOSENESS = [1.0, 0.8, 0.8, 0.6, 0.55, 0.35, 0.0]


def blended_similarity(evidence: Evidence, alignment: Alignment, links: Tensor, relations: Tensor) -> Tensor:
    """A blend of the verdict, how like its partner each word is, and how like its likest word in the other text."""
    likeness, weights = both_ways(evidence.features[..., LIKENESS]), alignment.weights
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
        best, likest = both_ways(evidence.features[..., LIKENESS]).max(2)
        best = best + 0.5 * self.likeness(torch.cat([_at(evidence.features, likest), _at(pairs, likest)], 2))[..., 0]
        covered, matched = ((in_cover * share).sum(1).view(-1, 2) for share in (best, links.sum(2)))
        means = normalize((in_mean[:, None] @ evidence.vectors)[:, 0])
        cosine = (means[::2] * means[1::2]).sum(1)
        same, a_adds, b_adds, *others = relations.detach().unbind(1)
        parts = [covered.amin(1), covered.amax(1), matched.mean(1), cosine, same, a_adds + b_adds, *others]
        return (3 * (covered.mean(1) + cosine / 2 - 1) + self.blend(torch.stack(parts, dim=1))[:, 0]).sigmoid()


def _at(grids: Tensor, partners: Tensor) -> Tensor:
    """For each leaf, the cell of its pair's grid at its one partner."""
    count, size = grids.shape[:2]
    own = torch.arange(size, device=grids.device)
    cells = torch.stack([own * size + partners[::2], partners[1::2] * size + own], dim=1)
    cells += size * size * torch.arange(count, device=grids.device)[:, None, None]
    return grids.flatten(0, 2).index_select(0, cells.flatten()).view(2 * count, size, -1)
