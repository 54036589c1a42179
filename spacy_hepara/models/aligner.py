"""Reads the leaves, and gives the weights and probabilities that the costs of a match are made of."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import softplus

from ..matching.features import FEATURES, LIKENESS, pair_features
from ..trees import leaves as leaf
from .layers import BiLSTM, HashEmbedding, SharedDropout, flat_places, length_mask, unit
from .pairs import PairBatch, as_arrays, both_ways

PAIR_WIDTH = 48
_GRAMMAR = [leaf.POS, leaf.TENSE, leaf.AGREEMENT, leaf.DEP, leaf.ROLE, leaf.MARKER, leaf.BEFORE, leaf.AFTER]
_LIGHTEST = 0.05


class Evidence(NamedTuple):
    """What is known of a batch before any weights are applied."""

    leaves: Tensor
    lengths: Tensor
    mask: Tensor
    vectors: Tensor
    flags: Tensor
    features: Tensor
    likeness: Tensor  # that feature alone, for each text
    content: Tensor  # which leaves are no function words
    heads: Tensor  # as `flat_places`
    governors: Tensor


class Alignment(NamedTuple):
    states: Tensor  # each leaf in its context
    weights: Tensor  # how much each leaf says
    pairs: Tensor  # a state for each pair of leaves
    shares: Tensor  # for each leaf, the probability of each partner; the rest is that of none


def gather_evidence(batch: PairBatch) -> Evidence:
    mask = length_mask(batch.lengths)
    places = torch.arange(mask.shape[1], device=mask.device)
    vectors = batch.vectors[(batch.bounds[:-1, None] + places) * mask]
    cosines = vectors[::2] @ vectors[1::2].transpose(1, 2)
    features = pair_features(*as_arrays(batch.leaves, batch.lengths, cosines, batch.word_pairs, batch.word_relations))
    flags = (batch.leaves[..., leaf.FLAGS, None] >> torch.arange(leaf.FLAG_COUNT, device=mask.device)) & 1
    content = mask & (flags[..., leaf.FUNCTION.bit_length() - 1] == 0)
    above = (flat_places(mask) + batch.leaves[..., column] for column in (leaf.HEAD, leaf.GOVERNOR))
    grids = torch.as_tensor(features).to(vectors)
    likeness = both_ways(grids[..., LIKENESS])
    return Evidence(batch.leaves, batch.lengths, mask, vectors, flags.float(), grids, likeness, content, *above)


class Aligner(nn.Module):
    def __init__(self, vector_width: int, width: int, lemmas: tuple[int, int]) -> None:
        """`lemmas` is the shape of the table of what is learned about single words."""
        super().__init__()
        self.scale = vector_width**0.5
        self.dropout = SharedDropout()
        self.word = nn.Linear(vector_width, 2 * width)
        self.flags = nn.Linear(leaf.FLAG_COUNT, width)
        self.grammar = HashEmbedding(512, width, hide=0.15)
        self.lemma = HashEmbedding(*lemmas, hide=0.4)
        self.from_lemma = nn.Linear(lemmas[1], 2 * width, bias=False)
        self.context = BiLSTM(width, width // 2, depth=1)
        self.weight = nn.Linear(width, 1)
        self.pair = nn.Linear(FEATURES, PAIR_WIDTH)
        self.fits = nn.Linear(4, PAIR_WIDTH, bias=False)
        self.affinity = nn.Linear(PAIR_WIDTH, 1)
        self.reluctance = nn.Linear(width, 1)
        self.in_context = nn.Linear(width, width // 2)

    def forward(self, evidence: Evidence) -> Alignment:
        leaves, mask = evidence.leaves, evidence.mask
        rows = leaves.flatten(0, 1)
        salts = 37 * torch.arange(len(_GRAMMAR), device=rows.device)
        grammar = self.grammar(rows[:, _GRAMMAR] + salts).unflatten(0, mask.shape)
        lemma = self.from_lemma(3 * self.lemma(rows[:, leaf.LEMMA, None])).unflatten(0, mask.shape)
        word, meaning = (self.word(self.dropout(evidence.vectors) * (self.scale / 2)) + lemma).chunk(2, dim=2)
        alone = word + 2 * grammar + self.flags(evidence.flags)
        states = alone + self.context(alone, evidence.lengths)

        # Two views of meaning and two of context, each compared by its cosine.
        views = [*meaning.chunk(2, dim=2), *self.in_context(states).chunk(2, dim=2)]
        fits = torch.stack([view[::2] @ view[1::2].transpose(1, 2) for view in map(unit, views)], dim=3)
        # The grids are the largest arrays of all, so the second layer adds into the first one's output.
        pairs = self.pair(evidence.features.flatten(0, 2)).addmm_(fits.flatten(0, 2), self.fits.weight.T).relu_()
        pairs = pairs.unflatten(0, fits.shape[:3])
        # It starts from plain likeness, so that even untrained weights align equal words.
        affinity = self.affinity(pairs)[..., 0] * 2 + 12 * evidence.likeness[::2] - 6
        real = mask[::2, :, None] & mask[1::2, None, :]
        logits = torch.cat([both_ways(affinity.masked_fill(~real, -1e4)), self.reluctance(states)], dim=2)
        weights = (softplus(self.weight(states)[..., 0]) + _LIGHTEST) * mask
        return Alignment(states, weights, pairs, logits.softmax(2)[..., :-1])
