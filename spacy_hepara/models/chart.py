"""A chart parser: a biaffine score says which ranges of words are phrases, and a small network labels those."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy, leaky_relu, pad

from ..trees.cky import best_ranges
from .layers import SharedDropout, length_mask, perceptron
from .reader import SentenceBatch, SentenceReader

_EDGE_WIDTH = 96
_LONGEST = 24
# A range is worth keeping from this probability on. Somewhat under a half gives the best F1.
_LEAST_LIKELY = 0.35


class ChartTargets(NamedTuple):
    tags: Any
    labels: Any  # sentences by first word by last word; -1 where there is no phrase


class ChartParser(nn.Module):
    def __init__(self, *, tags: int, labels: int, **reader: int) -> None:
        super().__init__()
        self.reader = SentenceReader(**reader)
        states = 2 * reader["width"]
        self.starts, self.ends = (
            nn.Linear(states * 3 // 2, 2 * _EDGE_WIDTH),
            nn.Linear(states * 3 // 2, 2 * _EDGE_WIDTH),
        )
        self.dropout = SharedDropout()
        self.seek = nn.Linear(_EDGE_WIDTH, _EDGE_WIDTH + _LONGEST + 1)
        nn.init.zeros_(self.seek.weight)
        self.label = perceptron(3 * _EDGE_WIDTH + 1, _EDGE_WIDTH, labels)
        self.tag = nn.Linear(states, tags)

    def forward(self, batch: SentenceBatch, targets: ChartTargets | None = None) -> Tensor | tuple[Tensor, ...]:
        mask = length_mask(batch.lengths)
        states = self.reader(batch) * mask[..., None]
        ahead, back = states.chunk(2, dim=2)
        # An edge of a range sees its own word and the reading that arrives from outside.
        before, after = pad(ahead, (0, 0, 1, -1)), pad(back, (0, 0, -1, 1))
        starts, label_starts = self.dropout(leaky_relu(self.starts(torch.cat([states, before], 2)), 0.1)).chunk(2, 2)
        ends, label_ends = self.dropout(leaky_relu(self.ends(torch.cat([states, after], 2)), 0.1)).chunk(2, 2)
        places = torch.arange(mask.shape[1], device=mask.device)
        widths = places - places[:, None]
        wanted, by_width = self.seek(starts).split([_EDGE_WIDTH, _LONGEST + 1], dim=2)
        scores = (
            wanted @ ends.transpose(1, 2) + by_width.gather(2, widths.clamp(0, _LONGEST).expand(len(mask), -1, -1)) - 2
        )
        tags = self.tag(states[mask])

        if targets is None:
            gains = (scores.sigmoid() - _LEAST_LIKELY).cpu().numpy()
            chosen = torch.as_tensor(best_ranges(gains, batch.lengths.cpu().numpy()), device=mask.device)
        else:
            chosen = targets.labels >= 0
        sentence, first, last = chosen.nonzero(as_tuple=True)
        left = label_starts.flatten(0, 1).index_select(0, sentence * len(places) + first)
        right = label_ends.flatten(0, 1).index_select(0, sentence * len(places) + last)
        labels = self.label(torch.cat([left, right, left * right, (first == last)[:, None].float()], dim=1))
        if targets is None:
            return tags.argmax(1), torch.stack([sentence, first, last + 1, labels.argmax(1)], dim=1)
        real = (widths >= 0) & mask[:, None, :]
        loss = binary_cross_entropy_with_logits(scores[real], chosen[real].float(), reduction="sum")
        loss += cross_entropy(labels, targets.labels[chosen], reduction="sum")
        return (loss + cross_entropy(tags, targets.tags, reduction="sum")) / len(tags)
