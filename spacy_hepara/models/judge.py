"""Finds the minimal match under learned costs, and classifies the pair from that match alone."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from ..comparison import MIRROR_OF, RELATIONS
from ..matching.features import LIKENESS, SAME_KEY
from ..trees import leaves as leaf
from .aligner import PAIR_WIDTH, Aligner, Alignment, Evidence, gather_evidence
from .layers import BiLSTM, SharedDropout, perceptron
from .pairs import (
    UNLINKED,
    UNMARKED,
    PairBatch,
    PairTargets,
    Verdicts,
    both_ways,
    minimal_matches,
    partner,
    relation_loss,
)

_A_ADDS, _B_ADDS, _BOTH_ADD, _CONFLICT = map(RELATIONS.index, ("a_adds", "b_adds", "both_add", "conflict"))
_MIRROR = [RELATIONS.index(MIRROR_OF[relation]) for relation in RELATIONS]
_CLOSENESS = [1.0, 0.8, 0.8, 0.6, 0.55, 0.35, 0.0]
_SIGNALS = 14
_SHARE_OF_SOFT_MATCHES = 0.3
_LINK_WEIGHT = 0.8
# The members are too sure of themselves on pairs that they have not seen. Chosen on the dev sets.
_TEMPERATURE = 1.3


class Reading(NamedTuple):
    logits: Tensor
    conflicts: Tensor  # for each leaf
    clash: Tensor  # for each pair: the log odds that some leaf clashes
    adds: Tensor  # for each text: the log odds that it says more


class MatchReader(nn.Module):
    """A leaf sees only its own text and the partners that the match gave it."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.leaf = nn.Linear(3 * width + PAIR_WIDTH + _SIGNALS, width)
        self.signals = nn.Linear(PAIR_WIDTH + _SIGNALS, width, bias=False)
        self.context = BiLSTM(width, width // 2, depth=1)
        self.dropout = SharedDropout()
        self.conflict = perceptron(width + PAIR_WIDTH + _SIGNALS, width, 1)
        self.relation = perceptron(4 * width + 8, 2 * width, len(RELATIONS))
        self.adds = nn.Linear(1, 1)
        nn.init.ones_(self.adds.weight)
        nn.init.constant_(self.adds.bias, -2.0)

    def forward(self, evidence: Evidence, alignment: Alignment, links: Tensor) -> Reading:
        mask, weights = evidence.mask, alignment.weights
        states = self.dropout(alignment.states)
        matched = links.sum(2)
        theirs = links @ partner(states)
        sides = links.unflatten(0, (-1, 2))
        forth = (sides[:, 0, :, None] @ alignment.pairs)[:, :, 0]
        back = (sides[:, 1, :, None] @ alignment.pairs.transpose(1, 2))[:, :, 0]
        facts = torch.cat([torch.stack([forth, back], dim=1).flatten(0, 1), _signals(evidence, links, weights)], dim=2)
        own = states * matched[..., None]
        words = (self.leaf(torch.cat([states - own, own, (own - theirs).abs(), facts], 2)) + self.signals(facts)).relu()
        words = (words + self.context(words, evidence.lengths)) * mask[..., None]

        # Only a matched word or a lone negator can clash, so a conflict can always be pointed at.
        eligible = torch.maximum(matched, evidence.flags[..., leaf.NEGATOR.bit_length() - 1])
        conflicts = (self.conflict(torch.cat([words, facts], dim=2))[..., 0] - 4 + (eligible + 1e-4).log()).masked_fill(
            ~mask, -1e4
        )
        clash = conflicts.view(len(mask) // 2, -1).logsumexp(1)
        left_over = (weights * (1 - matched)).sum(1)
        adds = self.adds(2 * left_over.log1p()[:, None])[:, 0]

        count = evidence.lengths[:, None]
        totals = torch.stack([adds / 2, left_over / weights.sum(1), count[:, 0].log() / 2, conflicts.amax(1).tanh()], 1)
        texts = torch.cat([words.sum(1) / count.sqrt() / 3, words.amax(1).clamp(min=0), totals], dim=1)
        views = self.relation(torch.cat([texts, partner(texts)], dim=1))
        logits = (views[::2] + views[1::2][:, _MIRROR]) / 2
        return Reading(
            logits + pad(clash[:, None], (_CONFLICT, len(RELATIONS) - _CONFLICT - 1)), conflicts, clash, adds
        )


def _signals(evidence: Evidence, links: Tensor, weights: Tensor) -> Tensor:
    """Whether each leaf's head, governor and neighbours went along with it, and how far it moved."""
    places = torch.arange(links.shape[1], device=links.device)
    matched = links.sum(2)
    signals = [matched, weights * (1 - matched), (links * both_ways(evidence.features[..., LIKENESS])).sum(2)]
    for column in (leaf.HEAD, leaf.GOVERNOR):
        above = places + evidence.leaves[..., column]
        rows = links.gather(1, above[:, :, None].expand_as(links))
        signals += [(links * rows.gather(2, partner(above)[:, None, :].expand_as(links))).sum(2), rows.sum(2)]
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


class MatchJudge(nn.Module):
    """Its members agree on one match, each reads it, and their verdicts are averaged."""

    def __init__(self, *, vector_width: int, width: int, members: int) -> None:
        super().__init__()
        self.aligners = nn.ModuleList(Aligner(vector_width, width) for _ in range(members))
        self.readers = nn.ModuleList(MatchReader(width) for _ in range(members))

    def forward(self, batch: PairBatch, targets: PairTargets | None = None) -> Tensor | Verdicts:
        evidence = gather_evidence(batch)
        alignments = [aligner(evidence) for aligner in self.aligners]
        shares = _settle_equal_words(evidence, _mean([alignment.shares for alignment in alignments]).detach())
        weights = _mean([alignment.weights for alignment in alignments]).detach()
        items, costs, exact = minimal_matches(batch, (shares, weights))
        together = (items[:, :, None] == partner(items)[:, None, :]) & evidence.mask[:, :, None]
        links = together * (shares + 1e-4)
        links = links / links.sum(2, keepdim=True).clamp(min=1e-9)
        members = list(zip(self.readers, alignments, strict=True))
        if targets is not None:
            readings = [read(evidence, own, _with_gradient(links, own.shares)) for read, own in members]
            verdict_loss = _mean([_loss(reading, targets.allowed) for reading in readings])
            return verdict_loss + _mean([_link_loss(evidence, own.shares, targets.groups) for own in alignments])

        readings = [read(evidence, own, links) for read, own in members]
        relations = _mean([(reading.logits / _TEMPERATURE).softmax(1) for reading in readings])
        similarity = _similarity(evidence, links, weights, relations)
        return Verdicts(relations, similarity, items, costs, exact, _mean([reading.conflicts for reading in readings]))


def _similarity(evidence: Evidence, links: Tensor, weights: Tensor, relations: Tensor) -> Tensor:
    """A blend of the verdict, how like its partner each word is, and how like its likest word in the other text."""
    likeness = both_ways(evidence.features[..., LIKENESS])
    words = weights * (0.2 * (links * likeness).sum(2) + 0.5 * likeness.amax(2))
    covered = words.view(len(relations), -1).sum(1) / weights.view(len(relations), -1).sum(1)
    return 0.3 * relations @ relations.new_tensor(_CLOSENESS) + covered


def _mean(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors).mean(0)


def _settle_equal_words(evidence: Evidence, shares: Tensor) -> Tensor:
    """Equal normal forms cost nothing. Only where a form repeats, or is a function word, do the shares decide."""
    equal = both_ways(evidence.features[..., SAME_KEY]) > 0
    content = (evidence.leaves[..., leaf.FLAGS, None] & leaf.FUNCTION) == 0
    wanted = equal & ((shares > 0.5) | (content & (equal.sum(2, keepdim=True) == 1)))
    settled = wanted & partner(wanted).transpose(1, 2)
    return torch.where(settled.any(2, keepdim=True), settled.float(), shares)


def _with_gradient(links: Tensor, shares: Tensor) -> Tensor:
    """No gradient passes through the solver, so it goes straight to the shares. Some pairs use them as they are."""
    hard = (torch.rand(len(links) // 2, device=links.device) > _SHARE_OF_SOFT_MATCHES).repeat_interleave(2)
    return shares + (links - shares.detach()) * hard[:, None, None]


def _link_loss(evidence: Evidence, shares: Tensor, groups: Tensor) -> Tensor:
    """Where corresponding words are known, each content word should choose its own group, or no partner."""
    chosen = (shares * (groups[:, :, None] == partner(groups)[:, None, :])).sum(2)
    likelihood = torch.where(groups == UNLINKED, 1 - shares.sum(2), chosen)
    known = (groups != UNMARKED) & (evidence.leaves[..., leaf.FLAGS] & leaf.FUNCTION == 0)
    return -_LINK_WEIGHT * (likelihood[known] + 1e-3).log().sum() / len(groups)


def _loss(reading: Reading, allowed: Tensor) -> Tensor:
    """Two side losses tie the weights to what a text adds, and the conflict scores to conflicts."""
    agrees = ~allowed[:, _CONFLICT:].any(1)
    certain = allowed.sum(1) == 1
    adds = torch.stack([allowed[:, [side, _BOTH_ADD]].any(1) for side in (_A_ADDS, _B_ADDS)], dim=1)
    known = (agrees & certain).repeat_interleave(2).float()
    clashes = allowed[:, _CONFLICT] & certain
    side_losses = binary_cross_entropy_with_logits(reading.adds, adds.flatten().float(), known)
    side_losses += binary_cross_entropy_with_logits(reading.clash, clashes.float(), (agrees | clashes).float())
    # Under yes/no labels they would only ever see paraphrases, and learn that nothing adds or clashes.
    is_graded = (certain & ~allowed[:, 0]).any()
    return relation_loss(reading.logits, allowed) + 0.5 * is_graded * side_losses
