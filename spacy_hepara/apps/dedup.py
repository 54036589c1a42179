"""Drop the texts that repeat another."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from spacy.language import Language

from ..comparison import Comparison
from ..errors import TextError
from ..progress import progress
from ..retrieval.analyst import Analyst
from ..retrieval.index import CANDIDATES, LEAST_COSINE, CandidateIndex
from ..retrieval.neighbours import stack
from .repeats import Prepared, RepeatTest, prepare

THRESHOLD = 0.9
_BLOCK = 1024
_LEAST_COSINE_OF_EQUALS = 0.4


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
    analyst, distinct = Analyst(nlp), list(dict.fromkeys([*rows, *(others or ())]))
    prepared = dict(zip(distinct, prepare(analyst, progress(distinct, "Analysing")), strict=True))
    search = RepeatSearch(analyst, prepared, threshold, subsumed)
    return search.decide(rows, groups, None if others is None else search.keepers(others, against_groups))


def block_key(text: Prepared, group: Hashable, subsumed: bool) -> Hashable:
    """Only texts of one key can repeat each other, so a template with other numbers crowds out no candidates."""
    return group, 0 if subsumed else text.numbers


class _Keepers:
    """The kept texts of one key, each with its first row."""

    __slots__ = ("index", "indexed", "rows", "waiting")

    def __init__(self) -> None:
        self.rows: dict[str, int] = {}
        self.index: CandidateIndex | None = None
        self.indexed: list[str] = []
        self.waiting: list[str] = []

    def add(self, text: str, row: int) -> None:
        if text not in self.rows:
            self.rows[text] = row
            self.waiting.append(text)


class RepeatSearch:
    """Each key's texts are decided in order, a block at a time, whatever other keys there are."""

    def __init__(
        self, analyst: Analyst, prepared: Mapping[str, Prepared | TextError], threshold: float, subsumed: bool
    ) -> None:
        self.errors = {text: str(found) for text, found in prepared.items() if isinstance(found, TextError)}
        self.texts = {text: found for text, found in prepared.items() if isinstance(found, Prepared)}
        self.test = RepeatTest(analyst, self.texts, threshold, subsumed)
        self.least_cosine = LEAST_COSINE if subsumed else _LEAST_COSINE_OF_EQUALS

    def _keyed(self, texts: Sequence[str], groups: Iterable[Hashable] | None) -> Iterator[tuple[int, str, Hashable]]:
        for row, (text, group) in enumerate(zip(texts, [None] * len(texts) if groups is None else groups, strict=True)):
            if text in self.texts:
                yield row, text, block_key(self.texts[text], group, self.test.subsumed)

    def keepers(self, texts: Sequence[str], groups: Iterable[Hashable] | None) -> dict[Hashable, _Keepers]:
        found: defaultdict[Hashable, _Keepers] = defaultdict(_Keepers)
        for row, text, key in self._keyed(texts, groups):
            found[key].add(text, row)
        return found

    def decide(
        self, texts: Sequence[str], groups: Iterable[Hashable] | None, given: dict[Hashable, _Keepers] | None = None
    ) -> list[Decision]:
        """With `given` keepers, no text becomes one."""
        members: defaultdict[Hashable, dict[str, list[int]]] = defaultdict(dict)
        for row, text, key in self._keyed(texts, groups):
            members[key].setdefault(text, []).append(row)
        kept = Decision()
        decisions = [Decision(error=self.errors[text]) if text in self.errors else kept for text in texts]
        with progress(None, "Comparing", total=sum(map(len, members.values()))) as bar:
            for blocks in self._rounds(members, given):
                for rows, decision in self._decide_blocks(blocks, grow=given is None):
                    for row in rows:
                        decisions[row] = decision
                bar.update(sum(len(block) for _, block in blocks))
        return decisions

    def _rounds(
        self, members: Mapping[Hashable, dict[str, list[int]]], given: dict[Hashable, _Keepers] | None
    ) -> Iterator[list[tuple[_Keepers, dict[str, list[int]]]]]:
        """Blocks of texts with their rows. Small keys share a round, so that the judge gets full batches."""
        blocks, size = [], 0
        for key, rows in members.items():
            keepers = (given or {}).get(key) or _Keepers()
            texts = sorted(rows, key=lambda text: -len(text)) if self.test.subsumed else list(rows)
            for start in range(0, len(texts), _BLOCK):
                blocks.append((keepers, {text: rows[text] for text in texts[start : start + _BLOCK]}))
                size += len(blocks[-1][1])
                if size >= _BLOCK:
                    yield blocks
                    blocks, size = [], 0
        yield blocks

    def _decide_blocks(
        self, blocks: Sequence[tuple[_Keepers, dict[str, list[int]]]], *, grow: bool
    ) -> Iterator[tuple[list[int], Decision]]:
        """The rows to drop. With `grow`, the other texts become keepers."""
        proposed = [self._candidates(keepers, list(block), grow) for keepers, block in blocks]
        pairs = [(keeper, text) for found in proposed for text, others in found.items() for keeper in others]
        results = zip(pairs, self.test.compare(pairs), strict=True)
        replacing = {pair: result for pair, result in results if result and self.test.replaces(result)}
        repeated = []
        for (keepers, block), candidates in zip(blocks, proposed, strict=True):
            for text, rows in block.items():
                kept = [other for other in candidates.get(text, ()) if other in keepers.rows]
                if keeper := next((other for other in kept if (other, text) in replacing), None):
                    yield rows, Decision(keepers.rows[keeper], replacing[keeper, text])
                    continue
                if grow:
                    keepers.add(text, rows[0])
                # A kept text is dropped wherever it comes again.
                if text in keepers.rows and (again := rows[1:] if grow else rows):
                    repeated.append((text, again, keepers.rows[text]))
        itself = self.test.compare([(text, text) for text, _, _ in repeated])
        for (_, rows, keeper_row), result in zip(repeated, itself, strict=True):
            yield rows, Decision(keeper_row, result)

    def _vectors(self, texts: Sequence[str]) -> np.ndarray:
        return stack([self.texts[text].analysed for text in texts])

    def _candidates(self, keepers: _Keepers, block: list[str], grow: bool) -> dict[str, list[str]]:
        """For each text, the keepers and the earlier texts of its block that could replace it, best first."""
        texts = [text for text in block if text not in keepers.rows]
        if not texts or (not keepers.rows and len(texts) == 1):
            return {}
        vectors = self._vectors(texts)
        candidates = self._nearest(keepers, vectors)
        if grow:
            cosines = np.tril(vectors @ vectors.T, -1)
            for row in np.flatnonzero(cosines.max(1) >= self.least_cosine):
                line = cosines[row]
                close = np.flatnonzero(line >= self.least_cosine)
                nearest = close[np.argsort(-line[close], kind="stable")[:CANDIDATES]]
                candidates[row] += [(texts[at], line[at]) for at in nearest]
        return {
            text: self.test.worth_judging(text, (other for other, _ in sorted(found, key=lambda near: -near[1])))
            for text, found in zip(texts, candidates, strict=True)
            if found
        }

    def _nearest(self, keepers: _Keepers, vectors: np.ndarray) -> list[list[tuple[str, float]]]:
        """The index is made late, since most small keys never need one."""
        if not keepers.rows:
            return [[] for _ in vectors]
        keepers.index = keepers.index or CandidateIndex(vectors.shape[1])
        for start in range(0, len(keepers.waiting), _BLOCK):
            texts, first = keepers.waiting[start : start + _BLOCK], len(keepers.indexed)
            keepers.index.add(list(range(first, first + len(texts))), self._vectors(texts))
            keepers.indexed += texts
        keepers.waiting = []
        found = keepers.index.nearest(vectors, least=self.least_cosine)
        return [[(keepers.indexed[number], cosine) for number, cosine in near] for near in found]
