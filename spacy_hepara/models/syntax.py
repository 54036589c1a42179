"""One network for tags, morphology, lemma rules and a biaffine dependency parse (Dozat and Manning 2017)."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy, leaky_relu

from ..trees.eisner import best_heads
from .layers import SharedDropout, length_mask
from .reader import SentenceBatch, SentenceReader

UNKNOWN = -100
_FARTHEST = 12
_HEAD_WIDTH = 96
_RULES_OFFERED = 4


class SyntaxTargets(NamedTuple):
    """A value for each token, or UNKNOWN. Heads count from the start of the sentence."""

    tags: Any
    rules: Any
    heads: Any
    deps: Any


class TaggerParser(nn.Module):
    def __init__(self, *, arc: int, pos_of_tag: list[int], rules: int, deps: int, **reader: int) -> None:
        super().__init__()
        self.reader = SentenceReader(**reader)
        self.widths = [_HEAD_WIDTH] * 4 + [arc] * 2
        self.project = nn.Linear(2 * reader["width"], sum(self.widths))
        self.dropout = SharedDropout()
        self.pos_of_tag: Tensor
        self.register_buffer("pos_of_tag", torch.tensor(pos_of_tag), persistent=False)
        self.pos = nn.Linear(_HEAD_WIDTH, max(pos_of_tag) + 1)
        self.tag = nn.Linear(_HEAD_WIDTH, len(pos_of_tag))
        self.rule = nn.Linear(_HEAD_WIDTH, rules)
        self.seek = nn.Linear(arc, arc + 2 * _FARTHEST + 1)
        nn.init.zeros_(self.seek.weight)
        self.dep = nn.Sequential(nn.Linear(3 * _HEAD_WIDTH, _HEAD_WIDTH), nn.ReLU(), nn.Linear(_HEAD_WIDTH, deps))

    def forward(self, batch: SentenceBatch, targets: SyntaxTargets | None = None) -> Tensor | tuple[Tensor, ...]:
        mask = length_mask(batch.lengths)
        states = self.dropout(leaky_relu(self.project(self.reader(batch)), 0.1, inplace=True))
        *word_states, as_dependent, as_head = states.split(self.widths, dim=2)
        tagging, lemmatising, labelled, labelling = (part[mask] for part in word_states)
        arcs = self._arc_scores(as_dependent, as_head, mask)
        if targets is None:
            decoded = best_heads(arcs.log_softmax(2).cpu().numpy(), batch.lengths.cpu().numpy())
            heads = torch.as_tensor(decoded, device=mask.device)[mask]
        else:
            heads = targets.heads.clamp(min=0)
        firsts = (batch.lengths.cumsum(0) - batch.lengths).repeat_interleave(batch.lengths)
        governing = labelling.index_select(0, firsts + heads)
        deps = self.dep(torch.cat([labelled, governing, labelled * governing], dim=1))
        pos, tags, rules = self.pos(tagging), self.tag(tagging), self.rule(lemmatising)
        if targets is None:
            tags += 2 * pos[:, self.pos_of_tag]
            return (tags.argmax(1), rules.topk(min(_RULES_OFFERED, rules.shape[1])).indices, heads, deps.argmax(1))
        right_pos = self.pos_of_tag[targets.tags.clamp(min=0)].masked_fill(targets.tags == UNKNOWN, UNKNOWN)
        losses = [
            weight * cross_entropy(scores, right, reduction="sum", ignore_index=UNKNOWN)
            for weight, scores, right in [
                (0.7, pos, right_pos),
                (0.5, tags, targets.tags),
                (0.5, rules, targets.rules),
                (1.0, arcs[mask], targets.heads),
                (1.0, deps, targets.deps),
            ]
        ]
        return torch.stack(losses).sum() / len(heads)

    def _arc_scores(self, as_dependent: Tensor, as_head: Tensor, mask: Tensor) -> Tensor:
        """A word's own place stands for the root. Each word also says how far away its head should be."""
        wanted, by_distance = self.seek(as_dependent).split([as_head.shape[2], 2 * _FARTHEST + 1], dim=2)
        places = torch.arange(mask.shape[1], device=mask.device)
        distances = (places - places[:, None]).clamp(-_FARTHEST, _FARTHEST) + _FARTHEST
        fit = (wanted @ as_head.transpose(1, 2)) * (distances != _FARTHEST)
        scores = fit + by_distance.gather(2, distances.expand(len(mask), -1, -1))
        return scores.masked_fill(~mask[:, None, :], -1e4)
