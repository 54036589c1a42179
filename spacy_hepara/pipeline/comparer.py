"""From pairs of encoded texts to Comparisons."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np
from thinc.api import Model

from ..comparison import AGREEING, RELATIONS, Comparison, in_reading_order
from ..errors import TextError
from ..lexicon import Lexicon
from ..matching.constraints import Constraints, match_if_typed_alike
from ..matching.sentences import align_sentences
from ..matching.verdict import Verdict, certain, combine, conclude
from ..models.layers import length_buckets
from ..models.pairs import Verdicts, pair_batch
from ..trees.encoding import Encoding, Passage

# Texts up to this many leaves are matched whole; longer ones sentence by sentence.
_LONGEST_WHOLE = 64
_BATCH_CELLS = 30_000
_AGREEING = list(map(RELATIONS.index, AGREEING))


@dataclass(frozen=True)
class Comparer:
    model: Model
    tables: dict[str, np.ndarray]
    lexicon: Lexicon
    node_budget: int
    constraints: bool
    # For a caller that only keeps pairs which agree: no second look is taken at those that agree less than this.
    least_agreement: float = 0.0

    def __call__(
        self, pairs: Sequence[tuple[Encoding | TextError, Encoding | TextError]]
    ) -> list[Comparison | TextError]:
        checked = [self._check(a, b) for a, b in pairs]
        results = iter(self._compare([pair for pair in checked if not isinstance(pair, TextError)]))
        return [pair if isinstance(pair, TextError) else next(results) for pair in checked]

    def _check(self, a: Encoding | TextError, b: Encoding | TextError) -> tuple[Encoding, Encoding] | TextError:
        if isinstance(a, TextError) or isinstance(b, TextError):
            return TextError(f"Text A: {a}" if isinstance(a, TextError) else f"Text B: {b}")
        for name, text in (("A", a), ("B", b)):
            if not len(text.leaves):
                return TextError(f"Text {name} has no words to compare.")
            if not self.lexicon.can_read(text.text) and not self.typed_alike(a.text, b.text):
                return TextError(
                    f"Text {name} has no {self.lexicon.language} in it, and this pipeline reads only that."
                )
        return a, b

    def typed_alike(self, a: str, b: str) -> bool:
        return match_if_typed_alike(a, b, self.lexicon) is not None

    def _compare(self, pairs: Sequence[tuple[Encoding, Encoding]]) -> list[Comparison]:
        # One order for each pair makes swapping the texts mirror the result exactly.
        ordered = [(b, a) if b.text < a.text else (a, b) for a, b in pairs]
        plans = [self.plan(a, b) for a, b in ordered]
        passages = []
        for (a, b), plan in zip(ordered, plans, strict=True):
            passages += [(a.passage(x), b.passage(y)) for x, y in plan] if plan else [(a.whole(), b.whole())]
        verdicts = iter(self._judge(passages))
        results = []
        for (given, _), (a, b), plan in zip(pairs, ordered, plans, strict=True):
            verdict = combine(a, b, plan, [next(verdicts) for _ in plan]) if plan else next(verdicts)
            numbers = round(verdict.odds["same"], 6), round(min(max(verdict.similarity, 0.0), 1.0), 6)
            match, trees = in_reading_order(verdict.links), (a.tree, b.tree)
            result = Comparison(a.text, b.text, verdict.relation, *numbers, match, verdict.exact, verdict.odds, trees)
            results.append(result if given is a else result.mirrored())
        return results

    def plan(self, a: Encoding, b: Encoding) -> list[tuple[range, range]]:
        """The sentences to match with each other, or none to match the texts whole."""
        if max(len(a.leaves), len(b.leaves)) <= _LONGEST_WHOLE or len(a.sentences()) == len(b.sentences()) == 1:
            return []
        return [] if self.constraints and self.typed_alike(a.text, b.text) else align_sentences(a, b)

    def _judge(self, pairs: Sequence[tuple[Passage, Passage]]) -> list[Verdict]:
        verdicts: dict[int, Verdict] = {}
        for index, (a, b) in enumerate(pairs if self.constraints else ()):
            links = match_if_typed_alike(
                a.text[a.start : a.end], b.text[b.start : b.end], self.lexicon, (a.start, b.start)
            )
            if links is not None:
                verdicts[index] = Verdict("same", certain("same"), 1.0, links, True)
        for at_a_glance in (True, False):
            open_pairs = [index for index in range(len(pairs)) if index not in verdicts]
            cells = [max(len(side.leaves) for side in pairs[index]) ** 2 for index in open_pairs]
            for bucket in length_buckets(cells, _BATCH_CELLS):
                verdicts |= self._settle({open_pairs[place]: pairs[open_pairs[place]] for place in bucket}, at_a_glance)
        return [verdicts[index] for index in range(len(pairs))]

    def _settle(self, pairs: dict[int, tuple[Passage, Passage]], at_a_glance: bool) -> dict[int, Verdict]:
        """The verdicts on those pairs that the model leaves in no doubt."""
        batch = pair_batch(list(pairs.values()), self.tables, self.node_budget, at_a_glance)
        judged = Verdicts(*self.model.predict((batch,)))
        sure = ~judged.doubtful | (judged.relations[:, _AGREEING].sum(1) < self.least_agreement)
        if not (indexes := list(compress(pairs, sure))):
            return {}
        # Some arrays have a row for each pair, and some for each text.
        leaves, *parts = (rows[sure.repeat(len(rows) // len(sure))] for rows in (batch.leaves, *judged))
        constraints = Constraints(self.lexicon, self.tables) if self.constraints else None
        verdicts = conclude([pairs[index] for index in indexes], leaves, Verdicts(*parts), constraints)
        return dict(zip(indexes, verdicts, strict=True))
