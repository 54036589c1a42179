"""Drop the texts that repeat another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..comparison import Comparison, Relation
from ..errors import TextError
from ..progress import progress
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.index import CANDIDATES, LEAST_COSINE, CandidateIndex
from ..retrieval.neighbours import stack
from .facts import Facts, facts_of

THRESHOLD = 0.9
_BLOCK = 1024
_MOST_JUDGED = 5


@dataclass(frozen=True, slots=True)
class Decision:
    """`comparison` has the keeper as text A and this text as B. A text with an `error` is kept."""

    duplicate_of: int | None = None
    comparison: Comparison | None = None
    error: str | None = None

    @property
    def keep(self) -> bool:
        return self.duplicate_of is None


def dedup(
    texts: Iterable[str],
    *,
    nlp: Language | None = None,
    threshold: float = THRESHOLD,
    subsumed: bool = False,
    against: Iterable[str] | None = None,
    groups: Iterable[Hashable] | None = None,
    against_groups: Iterable[Hashable] | None = None,
) -> list[Decision]:
    """A text is dropped only if a kept one, compared directly with it, says the same with the same facts.

    With `subsumed`, a kept text that says more will do. With `against`, the keepers are those texts and no others,
    and `duplicate_of` counts in them. Only texts of equal `groups` are compared.
    """
    rows, others = list(texts), None if against is None else list(against)
    work = _Work(Analyst(nlp), [*rows, *(others or ())], threshold, subsumed)
    decisions = [Decision(error=work.errors.get(text)) for text in rows]
    their_groups = work.grouped(others or [], against_groups)
    queue = work.grouped(rows, groups).items()
    with progress(None, "Comparing", total=sum(len(members) for _, members in queue)) as bar:
        for group, members in queue:
            keepers = _Keepers(work, others if others is not None else rows)
            keepers.add(their_groups.get(group, []))
            if subsumed:
                members.sort(key=lambda row: -len(rows[row]))
            for start in range(0, len(members), _BLOCK):
                block = members[start : start + _BLOCK]
                for row, decision in keepers.decide(block, [rows[row] for row in block], grow=others is None):
                    decisions[row] = decision
                bar.update(len(block))
    return decisions


class _Work:
    """Each distinct text, analysed, and the test for one text making another needless."""

    def __init__(self, analyst: Analyst, texts: Sequence[str], threshold: float, subsumed: bool) -> None:
        self.analyst, self.threshold, self.subsumed = analyst, threshold, subsumed
        self.analysed: dict[str, Analysed] = {}
        self.facts: dict[str, Facts] = {}
        self.errors: dict[str, str] = {}
        distinct = list(dict.fromkeys(texts))
        for text, found in zip(distinct, analyst.analyse(progress(distinct, "Analysing")), strict=True):
            if isinstance(found, TextError):
                self.errors[text] = str(found)
            else:
                self.analysed[text] = found
                self.facts[text] = facts_of(analyst.encodings([found])[0], analyst.embed)

    def grouped(self, texts: Sequence[str], groups: Iterable[Hashable] | None) -> dict[Hashable, list[int]]:
        members = defaultdict(list)
        for row, (text, group) in enumerate(zip(texts, [None] * len(texts) if groups is None else groups, strict=True)):
            if text in self.analysed:
                members[group].append(row)
        return members

    def may_replace(self, keeper: str, text: str, cosine: float) -> bool:
        ours, theirs = self.facts[keeper], self.facts[text]
        if ours.covers(theirs) if self.subsumed else ours.equals(theirs):
            return True
        # A pointed name, spelled without its vowel letters, looks like another name.
        return cosine > 0.5 and self.analyst.comparer.typed_alike(keeper, text)

    def replaces(self, result: Comparison | None) -> bool:
        allowed: tuple[Relation, ...] = ("same", "a_adds") if self.subsumed else ("same",)
        if result is None or result.relation not in allowed:
            return False
        # The judge lets a small detail pass, such as "deputy". Here a lone noun or adjective keeps its row.
        for side in "b" if result.relation == "a_adds" else "ab":
            spans = [span for link in result.match if link.kind == "extra" for span in link[side]]
            describing = self.facts[getattr(result, side)].describing
            if any(start <= place < end for start, end in spans for place in describing):
                return False
        return sum(result.odds[name] for name in allowed) >= self.threshold


class _Keepers:
    """The kept rows of one group."""

    def __init__(self, work: _Work, texts: Sequence[str]) -> None:
        self.work, self.texts = work, texts
        self.index: CandidateIndex | None = None
        self.waiting: list[int] = []
        self.row_of: dict[str, int] = {}
        self.dropped: dict[str, Decision] = {}

    def add(self, rows: Iterable[int]) -> None:
        self.waiting += [row for row in rows if self.row_of.setdefault(self.texts[row], row) == row]

    def _nearest(self, vectors: np.ndarray) -> list[list[tuple[int, float]]]:
        """The index is made late, since most small groups never need one."""
        if self.waiting:
            self.index = self.index or CandidateIndex(vectors.shape[1])
            self.index.add(self.waiting, stack([self.work.analysed[self.texts[row]] for row in self.waiting]))
            self.waiting = []
        return self.index.nearest(vectors) if self.index else [[] for _ in vectors]

    def decide(self, rows: list[int], texts: list[str], *, grow: bool) -> list[tuple[int, Decision]]:
        """The dropped rows of a block. With `grow`, the others become keepers."""
        first_rows = dict(zip(reversed(texts), reversed(rows), strict=True))
        new = [text for text in dict.fromkeys(texts) if text not in self.row_of and text not in self.dropped]
        found = self._matches(new, [first_rows[text] for text in new], grow) if new else {}
        for text in new:
            kept = [decision for decision in found[text] if self.texts[decision.duplicate_of or 0] in self.row_of]
            if kept:
                self.dropped[text] = kept[0]
            elif grow:
                self.add([first_rows[text]])
        # A kept text is dropped wherever it comes again.
        droppable = [
            (row, text) for row, text in zip(rows, texts, strict=True) if not (grow and self.row_of.get(text) == row)
        ]
        repeats = list(dict.fromkeys(text for _, text in droppable if text in self.row_of and text not in self.dropped))
        analysed = self.work.analysed
        results = self.work.analyst.compare((analysed[text], analysed[text]) for text in repeats)
        for text, result in zip(repeats, results, strict=True):
            self.dropped[text] = Decision(self.row_of[text], result)
        return [(row, self.dropped[text]) for row, text in droppable if text in self.dropped]

    def _matches(self, texts: list[str], rows: list[int], grow: bool) -> dict[str, list[Decision]]:
        """For each text, the keepers and the earlier texts of its block that could replace it, best first."""
        work = self.work
        vectors = stack([work.analysed[text] for text in texts])
        candidates = self._nearest(vectors)
        if grow:
            cosines = np.tril(vectors @ vectors.T, -1)
            for found, line in zip(candidates, cosines, strict=True):
                close = np.flatnonzero(line >= LEAST_COSINE)
                found += [(rows[at], line[at]) for at in close[np.argsort(-line[close], kind="stable")[:CANDIDATES]]]
        pairs = []
        for text, found in zip(texts, candidates, strict=True):
            found.sort(key=lambda candidate: -candidate[1])
            pairs += [(row, text) for row, cosine in found if work.may_replace(self.texts[row], text, cosine)][
                :_MOST_JUDGED
            ]
        matches: dict[str, list[Decision]] = {text: [] for text in texts}
        results = work.analyst.compare((work.analysed[self.texts[row]], work.analysed[text]) for row, text in pairs)
        for (row, text), result in zip(pairs, results, strict=True):
            if work.replaces(result):
                matches[text].append(Decision(row, result))
        return matches
