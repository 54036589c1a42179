"""Finds the minimal match under learned costs, and classifies the pair from that match alone."""

from itertools import islice

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from ..comparison import RELATIONS
from ..matching.features import SAME_KEY
from .aligner import Aligner, Evidence, gather_evidence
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
from .readers import CONFLICT, FlatReader, Reading, TreeReader
from .similarity import Grader, blended_similarity

_A_ADDS, _B_ADDS, _BOTH_ADD = map(RELATIONS.index, ("a_adds", "b_adds", "both_add"))
_SHARE_OF_SOFT_MATCHES = 0.3
_LINK_WEIGHT, _GRADE_WEIGHT = 0.8, 10.0
# Further members rarely overturn a label that leads its rival by this much.
_SAFE_LEAD = 1 / 3
# One member is surer of itself than the mean of several.
_CAUTION_ALONE = 1.04


class MatchJudge(nn.Module):
    """Its members agree on one match, each reads it, and their verdicts are averaged. A glance asks only the first.

    The defaults are those of weights whose header names no such setting.
    """

    def __init__(
        self, *, vector_width: int, width: int, members: int, reads_trees: bool = False, temperature: float = 1.3
    ) -> None:
        super().__init__()
        lemmas = (32768, 32) if reads_trees else (8192, width // 4)
        self.aligners = nn.ModuleList(Aligner(vector_width, width, lemmas) for _ in range(members))
        self.readers = nn.ModuleList((TreeReader if reads_trees else FlatReader)(width) for _ in range(members))
        self.grader = Grader(vector_width, width) if reads_trees else None
        # A network is too sure of itself on pairs that it has not seen.
        self.temperature = temperature

    def forward(self, batch: PairBatch, targets: PairTargets | None = None) -> Tensor | Verdicts:
        evidence = gather_evidence(batch)
        alone = bool(batch.at_a_glance) and len(self.aligners) > 1
        alignments = [aligner(evidence) for aligner in islice(self.aligners, 1 if alone else None)]
        shares = _settle_equal_words(evidence, _mean([alignment.shares for alignment in alignments]).detach())
        weights = _mean([alignment.weights for alignment in alignments]).detach()
        items, costs, exact = minimal_matches(batch, (shares, weights))
        together = (items[:, :, None] == partner(items)[:, None, :]) & evidence.mask[:, :, None]
        links = together * (shares + 1e-4)
        links = links / links.sum(2, keepdim=True).clamp(min=1e-9)
        readings = [
            reader(evidence, own, links if targets is None else _with_gradient(links, own.shares))
            for reader, own in zip(self.readers, alignments, strict=False)
        ]
        temperature = self.temperature * (_CAUTION_ALONE if alone else 1)
        relations = _mean([(reading.logits / temperature).softmax(1) for reading in readings])
        read = evidence, alignments[0]._replace(weights=weights), links, relations
        if targets is None:
            # What graded pairs teach holds less well on other kinds of text, so the fixed blend keeps half the say.
            similarity = _mean([grade(*read) for grade in (self.grader, blended_similarity) if grade])
            conflicts = _mean([own.conflicts for own in readings])
            return Verdicts(relations, similarity, items, costs, exact, conflicts, _is_close_call(relations) & alone)
        loss = _mean([_loss(reading, targets.allowed) for reading in readings])
        loss = loss + _mean([_link_loss(evidence, own.shares, targets.groups) for own in alignments])
        grades, graded = (self.grader or blended_similarity)(*read), ~targets.grades.isnan()
        return loss + _GRADE_WEIGHT * (grades[graded] - targets.grades[graded]).square().sum() / len(graded)


def _mean(tensors: list[Tensor]) -> Tensor:
    return torch.stack(tensors).mean(0) if len(tensors) > 1 else tensors[0]


def _is_close_call(relations: Tensor) -> Tensor:
    """A label is two choices: paraphrase or not and, if not, partial or negative."""
    same, partial, negative = relations[:, 0], relations[:, 1:CONFLICT].sum(1), relations[:, CONFLICT:].sum(1)
    return (same < (1 + _SAFE_LEAD) / 2) & ((same > (1 - _SAFE_LEAD) / 2) | ((partial - negative).abs() < _SAFE_LEAD))


def _settle_equal_words(evidence: Evidence, shares: Tensor) -> Tensor:
    """Equal normal forms cost nothing. Only where a form repeats, or is a function word, do the shares decide."""
    equal = both_ways(evidence.features[..., SAME_KEY]) > 0
    wanted = equal & ((shares > 0.5) | (evidence.content[..., None] & (equal.sum(2, keepdim=True) == 1)))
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
    known = (groups != UNMARKED) & evidence.content
    return -_LINK_WEIGHT * (likelihood[known] + 1e-3).log().sum() / len(groups)


def _loss(reading: Reading, allowed: Tensor) -> Tensor:
    """Two side losses tie the weights to what a text adds, and the conflict scores to conflicts."""
    agrees = ~allowed[:, CONFLICT:].any(1)
    certain = allowed.sum(1) == 1
    adds = torch.stack([allowed[:, [side, _BOTH_ADD]].any(1) for side in (_A_ADDS, _B_ADDS)], dim=1)
    known = (agrees & certain).repeat_interleave(2).float()
    clashes = allowed[:, CONFLICT] & certain
    side_losses = binary_cross_entropy_with_logits(reading.adds, adds.flatten().float(), known)
    side_losses += binary_cross_entropy_with_logits(reading.clash, clashes.float(), (agrees | clashes).float())
    # Under yes/no labels they would only ever see paraphrases, and learn that nothing adds or clashes.
    is_graded = (certain & ~allowed[:, 0]).any()
    return relation_loss(reading.logits, allowed) + 0.5 * is_graded * side_losses
