"""From a match to the relation of its two texts. A leaf sees only its own text and the partners that it was given."""

from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from ..comparison import MIRROR_OF, RELATIONS
from ..matching.features import FEATURES
from ..trees import leaves as leaf
from .aligner import PAIR_WIDTH, Alignment, Evidence
from .layers import BiLSTM, SharedDropout, perceptron, rows_at
from .pairs import linked, partner
from .structure import EXCHANGE_SIGNALS, FOLLOW_SIGNALS, Exchanges, follow_signals

CONFLICT = RELATIONS.index("conflict")
_MIRROR = [RELATIONS.index(MIRROR_OF[relation]) for relation in RELATIONS]


class Reading(NamedTuple):
    logits: Tensor
    conflicts: Tensor  # for each leaf
    clash: Tensor  # for each pair: the log odds that some leaf clashes
    adds: Tensor  # for each text: the log odds that it says more


class MatchReader(nn.Module):
    """Subclasses give `read_leaves`."""

    def __init__(self, width: int, fact_width: int) -> None:
        super().__init__()
        self.context = BiLSTM(width, width // 2, depth=1)
        self.dropout = SharedDropout()
        self.conflict = perceptron(width + fact_width, width, 1)
        self.relation = perceptron(4 * width + 8, 2 * width, len(RELATIONS))
        self.adds = nn.Linear(1, 1)
        nn.init.ones_(self.adds.weight)
        nn.init.constant_(self.adds.bias, -2.0)

    def read_leaves(self, evidence: Evidence, alignment: Alignment, links: Tensor) -> tuple[Tensor, Tensor]:
        """A state for each leaf, and the plain facts of its link."""
        raise NotImplementedError

    def meanings(self, alignment: Alignment, links: Tensor) -> Tensor:
        """What each leaf says alone, what it says with a partner, and how the two differ."""
        states = self.dropout(alignment.states)
        own = states * links.sum(2, keepdim=True)
        return torch.cat([states - own, own, (own - links @ partner(states)).abs()], dim=2)

    def forward(self, evidence: Evidence, alignment: Alignment, links: Tensor) -> Reading:
        mask, weights, matched = evidence.mask, alignment.weights, links.sum(2)
        words, facts = self.read_leaves(evidence, alignment, links)
        words = words * mask[..., None]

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
        return Reading(logits + pad(clash[:, None], (CONFLICT, len(RELATIONS) - CONFLICT - 1)), conflicts, clash, adds)


class FlatReader(MatchReader):
    """Reads the links in text order, which suits few training pairs."""

    def __init__(self, width: int) -> None:
        super().__init__(width, PAIR_WIDTH + FOLLOW_SIGNALS)
        self.leaf = nn.Linear(3 * width + PAIR_WIDTH + FOLLOW_SIGNALS, width)
        self.signals = nn.Linear(PAIR_WIDTH + FOLLOW_SIGNALS, width, bias=False)

    def read_leaves(self, evidence: Evidence, alignment: Alignment, links: Tensor) -> tuple[Tensor, Tensor]:
        facts = torch.cat([linked(links, alignment.pairs), follow_signals(evidence, links, alignment.weights)], dim=2)
        words = (self.leaf(torch.cat([self.meanings(alignment, links), facts], 2)) + self.signals(facts)).relu()
        return words + self.context(words, evidence.lengths), facts


class TreeReader(MatchReader):
    """Each leaf also hears from its head, its dependents and the whole match, so a verb learns of swapped roles."""

    def __init__(self, width: int) -> None:
        super().__init__(width, width)
        self.exchanges = Exchanges(width)
        self.facts = nn.Linear(PAIR_WIDTH + FEATURES + FOLLOW_SIGNALS + EXCHANGE_SIGNALS, width)
        self.leaf = nn.Linear(3 * width, width)
        self.signals = nn.Linear(width, width)
        self.upwards = nn.Linear(width, width // 2)
        self.whole = nn.Linear(2 * width, width)
        self.hear = nn.Linear(2 * width + width // 2, width)
        self.answer = nn.Linear(width, width)

    def read_leaves(self, evidence: Evidence, alignment: Alignment, links: Tensor) -> tuple[Tensor, Tensor]:
        of_link = [linked(links, alignment.pairs), linked(links, evidence.features)]
        around = [follow_signals(evidence, links, alignment.weights), self.exchanges(evidence, alignment.states, links)]
        facts = self.facts(torch.cat([*of_link, *around], dim=2)).relu_()
        words = self.leaf(self.meanings(alignment, links)).add_(self.signals(facts)).relu_() + facts
        words = (words + self.context(words, evidence.lengths)) * evidence.mask[..., None]

        sent = self.upwards(words).relu_().flatten(0, 1)
        received = torch.zeros_like(sent).index_add_(0, evidence.governors.flatten(), sent, alpha=0.5)
        heard = [words, rows_at(words, evidence.heads), received.unflatten(0, evidence.mask.shape)]
        strongest = words.amax(1).clamp(min=0)
        whole = self.whole(torch.cat([strongest, partner(strongest)], dim=1))
        return words + self.answer(self.dropout(self.hear(torch.cat(heard, dim=2)).add_(whole[:, None]).relu_())), facts
