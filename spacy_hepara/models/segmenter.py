"""Ranks each token's candidate splits, by their own evidence and by the sentence around them."""

from typing import Any, NamedTuple

import torch
from torch import Tensor, nn

from .layers import CONVENTIONS, BiLSTM, HashEmbedding, length_mask, pad, perceptron

_NEVER = -1e4


class SplitBatch(NamedTuple):
    hashes: Any  # a row for each candidate of each distinct word
    counts: Any
    bounds: Any  # each distinct word's range of candidates
    words: Any  # the distinct word of each token
    lengths: Any  # tokens in each sentence
    conventions: Any  # whose conventions each sentence follows


class SplitTargets(NamedTuple):
    right: Any  # tokens by candidates
    stem_pos: Any  # the part of speech of each token's stem, or -100


class SplitRanker(nn.Module):
    def __init__(
        self, *, rows: int, width: int, hidden: int, count_features: int, identity: list[int], tags: int
    ) -> None:
        super().__init__()
        self.identity = identity
        self.spelling = HashEmbedding(rows, width, hide=0.2)
        self.conventions = nn.Embedding(CONVENTIONS, 2 * width)
        nn.init.zeros_(self.conventions.weight)
        self.frequency = perceptron(count_features, hidden, width)
        self.candidate = nn.Sequential(nn.Linear(2 * width, hidden), nn.ReLU(inplace=True))
        self.prior = nn.Linear(hidden, 1)
        self.context = BiLSTM(hidden, width, depth=1)
        self.query = perceptron(2 * width, hidden, hidden)
        self.tagger = nn.Linear(2 * width, tags)

    def forward(self, batch: SplitBatch, targets: SplitTargets | None = None) -> Tensor | tuple[Tensor]:
        sizes = batch.bounds.diff()
        hashes, counts = self._as_if_rarer(batch, sizes) if self.training else (batch.hashes, batch.counts)
        candidates = self.candidate(torch.cat([self.spelling(hashes), self.frequency(counts)], 1))
        real = length_mask(sizes)
        prior = pad(self.prior(candidates)[:, 0], real, _NEVER)
        readings = nn.functional.embedding_bag(
            torch.arange(len(candidates), device=candidates.device),
            candidates,
            batch.bounds[:-1],
            mode="sum",
            per_sample_weights=prior.softmax(1)[real],
        )

        mask = length_mask(batch.lengths)
        states = self.context(pad(readings.index_select(0, batch.words), mask), batch.lengths)
        states = (states + self.conventions(batch.conventions)[:, None])[mask]
        open_slots = real[batch.words]
        tokens, slots = open_slots.nonzero(as_tuple=True)
        rows = batch.bounds[batch.words[tokens]] + slots
        fit = (candidates.index_select(0, rows) * self.query(states).index_select(0, tokens)).sum(1)
        prior = prior.index_select(0, batch.words)
        scores = prior + pad(fit, open_slots)
        if targets is None:
            return (scores.argmax(1),)
        # Guessing the stem's tag teaches the context layer the grammar that the choice depends on.
        tagging = nn.functional.cross_entropy(self.tagger(states), targets.stem_pos, reduction="sum")
        loss = _loss(scores, targets.right) + 0.3 * _loss(prior, targets.right) + 0.3 * tagging
        return loss / len(scores)

    def _as_if_rarer(self, batch: SplitBatch, sizes: Tensor) -> tuple[Tensor, Tensor]:
        """Most errors fall on rare words, so training disguises some words as unseen and seldom counted."""
        draws = torch.rand(len(sizes), 3, device=sizes.device).repeat_interleave(sizes, dim=0)
        disguised = draws[:, :1] < 0.35
        hashes = batch.hashes.clone()
        noise = torch.randint_like(hashes[:, self.identity], 1 << 30)
        hashes[:, self.identity] = torch.where(disguised, noise, hashes[:, self.identity])
        thinning = disguised * (draws[:, 1:2] < 0.5) * draws[:, 2:] * 0.8
        return hashes, batch.counts - thinning.minimum(batch.counts)


def _loss(scores: Tensor, right: Tensor) -> Tensor:
    """Any right candidate will do: ב|ו is both a prefix with a stem and a stem with a suffix."""
    losses = scores.logsumexp(1) - scores.masked_fill(~right, _NEVER).logsumexp(1)
    return losses[right.any(1)].sum()
