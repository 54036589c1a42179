"""What a match did to the structure around each leaf."""

import torch
from torch import Tensor, nn
from torch.nn.functional import normalize, pad

from ..matching.features import FEATURES, LIKENESS
from ..trees import leaves as leaf
from .aligner import Evidence
from .layers import rows_at
from .pairs import both_ways, partner

FOLLOW_SIGNALS = 14
_VIEWS, _VIEW_WIDTH = 4, 8
EXCHANGE_SIGNALS = 2 * _VIEWS


def above(evidence: Evidence, column: int) -> Tensor:
    """The place of each leaf's HEAD or GOVERNOR."""
    return torch.arange(evidence.mask.shape[1], device=evidence.mask.device) + evidence.leaves[..., column]


def follow_signals(evidence: Evidence, links: Tensor, weights: Tensor) -> Tensor:
    """Whether each leaf's head, governor and neighbours went along with it, and how far it moved."""
    matched = links.sum(2)
    signals = [matched, weights * (1 - matched), (links * both_ways(evidence.features[..., LIKENESS])).sum(2)]
    for column in (leaf.HEAD, leaf.GOVERNOR):
        places = above(evidence, column)
        rows = links.gather(1, places[:, :, None].expand_as(links))
        signals += [(links * rows.gather(2, partner(places)[:, None, :].expand_as(links))).sum(2), rows.sum(2)]
    along = (links[:, 1:, 1:] * links[:, :-1, :-1]).sum(2)
    signals += [pad(along, (1, 0)), pad(along, (0, 1))]
    earlier, later = links.cumsum(1) - links, links.sum(1, keepdim=True) - links.cumsum(1)
    overtook = earlier.sum(2, keepdim=True) - earlier.cumsum(2)
    fell_behind = later.cumsum(2) - later
    signals += [(links * crossings).sum(2).clamp(min=0).log1p() for crossings in (overtook, fell_behind)]
    # One changed word counts for more where all else is the same than in a free rewording.
    content = evidence.mask * (evidence.leaves[..., leaf.FLAGS] & leaf.FUNCTION == 0)
    changed, lone = (((1 - found).clamp(min=0) * content).sum(1) for found in (signals[2] ** 4, matched))
    in_step = along.sum(1) / evidence.lengths
    for overall in (changed.log1p() - 1, lone.log1p(), in_step):
        signals.append(((overall + partner(overall)) / 2)[:, None].expand_as(matched))
    return torch.stack(signals, dim=2)


class Exchanges(nn.Module):
    """Finds two matched words that each fit the place of the other's partner better than their own partner's."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.place = nn.Linear(FEATURES, _VIEWS, bias=False)
        self.slot = nn.Linear(width, 4 * _VIEWS * _VIEW_WIDTH, bias=False)

    def forward(self, evidence: Evidence, states: Tensor, links: Tensor) -> Tensor:
        own, before, after, governing = (self.slot(states) * evidence.mask[..., None]).chunk(4, dim=2)
        slots = own + pad(before, (0, 0, 1, -1)) + pad(after, (0, 0, -1, 1))
        slots = slots + rows_at(governing, above(evidence, leaf.GOVERNOR))
        slots = normalize(slots.unflatten(2, (_VIEWS, _VIEW_WIDTH)), dim=3).transpose(1, 2)
        fits = slots[::2] @ slots[1::2].transpose(2, 3) + self.place(evidence.features).permute(0, 3, 1, 2)
        content = links.detach() * (evidence.leaves[..., leaf.FLAGS, None] & leaf.FUNCTION == 0)
        # For leaves i and k of one text, how well i fits the place of k's partner.
        fits = (both_ways(fits).flatten(1, 2) @ content.transpose(1, 2)).unflatten(1, (_VIEWS, -1))
        stays = fits.diagonal(dim1=2, dim2=3)
        gains, matched = fits - stays[..., None], content.sum(2)
        swaps = torch.minimum(gains, gains.transpose(2, 3)) * (matched[:, :, None] * matched[:, None])[:, None]
        return torch.cat([swaps.amax(3), stays], dim=1).transpose(1, 2)
