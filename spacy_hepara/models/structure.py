"""What a match did to the structure around each leaf."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..matching.features import FEATURES
from .aligner import Evidence
from .layers import rows_at, unit
from .pairs import both_ways, partner

FOLLOW_SIGNALS = 14
_VIEWS, _VIEW_WIDTH = 4, 8
EXCHANGE_SIGNALS = 2 * _VIEWS


def follow_signals(evidence: Evidence, links: Tensor, weights: Tensor) -> Tensor:
    """Whether each leaf's head, governor and neighbours went along with it, and how far it moved."""
    matched = links.sum(2)
    signals = [matched, weights * (1 - matched), (links * evidence.likeness).sum(2)]
    for places in (evidence.heads, evidence.governors):
        rows, columns = rows_at(links, places), partner(places % links.shape[1])
        signals += [(links * rows.gather(2, columns[:, None].expand_as(links))).sum(2), rows.sum(2)]
    along = (links[:, 1:, 1:] * links[:, :-1, :-1]).sum(2)
    signals += [pad(along, (1, 0)), pad(along, (0, 1))]
    so_far = links.cumsum(1)
    earlier, later = so_far - links, so_far[:, -1:] - so_far
    overtook = earlier.sum(2, keepdim=True) - earlier.cumsum(2)
    fell_behind = later.cumsum(2) - later
    signals += [(links * crossings).sum(2).clamp(min=0).log1p() for crossings in (overtook, fell_behind)]
    # One changed word counts for more where all else is the same than in a free rewording.
    changed, lone = (((1 - found).clamp(min=0) * evidence.content).sum(1) for found in (signals[2] ** 4, matched))
    overall = torch.stack([changed.log1p() - 1, lone.log1p(), along.sum(1) / evidence.lengths], dim=1)
    overall = (overall + partner(overall)) / 2
    return torch.cat([torch.stack(signals, dim=2), overall[:, None].expand(*matched.shape, -1)], dim=2)


class Exchanges(nn.Module):
    """Finds two matched words that each fit the place of the other's partner better than their own partner's."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.place = nn.Linear(FEATURES, _VIEWS, bias=False)
        self.slot = nn.Linear(width, 4 * _VIEWS * _VIEW_WIDTH, bias=False)

    def forward(self, evidence: Evidence, states: Tensor, links: Tensor) -> Tensor:
        own, before, after, governing = (self.slot(states) * evidence.mask[..., None]).chunk(4, dim=2)
        slots = own + pad(before, (0, 0, 1, -1)) + pad(after, (0, 0, -1, 1))
        slots = slots + rows_at(governing, evidence.governors)
        slots = unit(slots.unflatten(2, (_VIEWS, _VIEW_WIDTH))).transpose(1, 2)
        fits = slots[::2] @ slots[1::2].transpose(2, 3) + self.place(evidence.features).permute(0, 3, 1, 2)
        content = links.detach() * evidence.content[..., None]
        # For leaves i and k of one text, how well i fits the place of k's partner.
        fits = (both_ways(fits).flatten(1, 2) @ content.transpose(1, 2)).unflatten(1, (_VIEWS, -1))
        stays = fits.diagonal(dim1=2, dim2=3)
        gains, matched = fits - stays[..., None], content.sum(2)
        swaps = torch.minimum(gains, gains.transpose(2, 3)) * (matched[:, :, None] * matched[:, None])[:, None]
        return torch.cat([swaps.amax(3), stays], dim=1).transpose(1, 2)
