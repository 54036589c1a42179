"""First-story detection: each item opens a story or joins one."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
from spacy.language import Language

from ..batches import batches
from ..comparison import Comparison
from ..errors import TextError
from ..files.times import TimeReader
from ..matching.sides import Side
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.index import CandidateIndex
from ..retrieval.neighbours import stack
from ..trees import leaves as leaf
from ..trees.encoding import Encoding
from .story_store import Placement, StoryStore

WINDOW_HOURS = 72.0
THRESHOLD = 0.55
_JUDGED, _LEAST_COSINE = 8, 0.2
# An item's affinity is its cosine, blended with the judge's belief in one story, less a toll for each day apart.
_JUDGE_SHARE, _DAILY_TOLL = 0.5, 0.2
_UNPLACED = -1
# Only the items of the last window are compared again, so few encodings are worth their memory.
_MOST_KEPT_LEAVES = 30_000


class Item(NamedTuple):
    title: str
    time: float
    key: str


@dataclass(slots=True)
class _Member:
    time: float
    story: int
    text: Analysed


class _Period:
    def __init__(self, analyst: Analyst) -> None:
        self.analyst = analyst
        self.members: list[_Member] = []
        self.index = CandidateIndex(analyst.embed.width)
        self.meanings: defaultdict[int, set[int]] = defaultdict(set)

    def admit(self, members: list[_Member]) -> None:
        keys = range(len(self.members), len(self.members) + len(members))
        self.index.add(list(keys), stack([member.text for member in members]))
        self.members += members

    def note_meanings(self, members: list[_Member]) -> None:
        for member, encoding in zip(members, self.analyst.encodings([member.text for member in members]), strict=True):
            self.meanings[member.story].update(_meanings(encoding))

    def nearest(self, text: Analysed) -> list[tuple[_Member, float]]:
        found = self.index.nearest(stack([text]), 2 * _JUDGED, _LEAST_COSINE)[0]
        return [(self.members[key], cosine) for key, cosine in found]


class StoryStream:
    """Memory holds only the items near the present one in time. With `state`, a later run goes on from there."""

    def __init__(
        self,
        nlp: Language | None = None,
        *,
        state: str | Path | None = None,
        window_hours: float = WINDOW_HOURS,
        threshold: float = THRESHOLD,
    ) -> None:
        self.store = StoryStore(state)
        self.analyst = Analyst(nlp, _MOST_KEPT_LEAVES)
        self.window, self.threshold = 3600 * window_hours, threshold
        self._periods: dict[int, _Period] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.store.database.close()

    def item(self, title: str, time: float, source: str = "") -> Item:
        """The key is the same on every run, so that an item seen before gets the answer that it got then."""
        digest = _digest(title, time, source)
        return Item(title, time, f"{digest} {self.store.occurrence(digest)}")

    def feed_item(self, title: str, time: float, identity: str) -> Item:
        """A feed shows an item at every poll, and may change its time."""
        return Item(title, time, _digest(title, identity))

    def place(self, items: Sequence[Item]) -> list[Placement | TextError]:
        """In the order given. The results are on disk before they are returned."""
        known = [self.store.placement(item.key) for item in items]
        fresh = [item for item, found in zip(items, known, strict=True) if not found]
        texts = list(self.analyst.analyse([item.title for item in fresh]))
        readable = [(item, text) for item, text in zip(fresh, texts, strict=True) if isinstance(text, Analysed)]
        runs = groupby(readable, lambda pair: int(pair[0].time // self.window))
        try:
            with self.store.database:
                placed = iter([placement for now, run in runs for placement in self._place_run(now, list(run))])
        except BaseException:
            self._periods = {}  # they hold items that the store has rolled back
            raise
        results = (text if isinstance(text, TextError) else next(placed) for text in texts)
        return [found or next(results) for found in known]

    def _place_run(self, now: int, run: Sequence[tuple[Item, Analysed]]) -> Iterator[Placement]:
        """Items of one period. Their candidates do not depend on any verdict, so all are judged in one batch."""
        periods = self._periods_around(now)
        waiting = []
        for item, text in run:
            member = _Member(item.time, _UNPLACED, text)
            near = sorted((found for period in periods for found in period.nearest(text)), key=lambda pair: -pair[1])
            near = [pair for pair in near if abs(pair[0].time - item.time) <= self.window]
            waiting.append((item, member, near[:_JUDGED]))
            self._periods[now].admit([member])
        results = self.analyst.compare((member.text, other.text) for _, member, near in waiting for other, _ in near)
        for item, member, near in waiting:
            placement = self._choose(member, near, list(islice(results, len(near))), periods)
            member.story = placement.story
            self._periods[now].note_meanings([member])
            self.store.add(item.key, item.time, member.text, placement, self.analyst.signature)
            yield placement

    def _choose(
        self,
        member: _Member,
        candidates: Sequence[tuple[_Member, float]],
        results: Sequence[Comparison | None],
        periods: Sequence[_Period],
    ) -> Placement:
        judged = list(zip(candidates, results, strict=True))
        affinities = [_affinity(cosine, result, abs(other.time - member.time)) for (other, cosine), result in judged]
        (encoding,) = self.analyst.encodings([member.text])
        if not affinities or max(affinities) < self.threshold:
            spans = encoding.tree.spans
            return Placement(self.store.next_story(), True, [[int(spans[0, 0]), int(spans[-1, 1])]])
        story = candidates[affinities.index(max(affinities))][0].story
        told = [result for (other, _), result in judged if result and other.story == story]
        said = {meaning for period in periods for meaning in period.meanings.get(story, ())}
        return Placement(story, False, _new_spans(encoding, told, said))

    def _periods_around(self, now: int) -> list[_Period]:
        """Time is cut into periods of one window. One more stays on either side, for items a little out of order."""
        self._periods = {number: period for number, period in self._periods.items() if abs(number - now) <= 2}
        for number in (number for number in range(now - 1, now + 2) if number not in self._periods):
            self._periods[number] = _Period(self.analyst)
            stored = list(self.store.between(number * self.window, (number + 1) * self.window, self.analyst.signature))
            again = self.analyst.analyse([text for _, _, text in stored if isinstance(text, str)])
            members = [(time, story, next(again) if isinstance(text, str) else text) for time, story, text in stored]
            readable = [_Member(time, story, text) for time, story, text in members if isinstance(text, Analysed)]
            for batch in batches(readable, 1024, lambda member: len(member.text.text)):
                self._periods[number].admit(batch)
                self._periods[number].note_meanings(batch)
        return [self._periods[number] for number in range(now - 1, now + 2)]


def _digest(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:32]


def _affinity(cosine: float, result: Comparison | None, seconds: float) -> float:
    if result and result.relation == "same":
        return 1.0
    related = 1 - result.odds["unrelated"] if result else cosine
    return (1 - _JUDGE_SHARE) * cosine + _JUDGE_SHARE * related - _DAILY_TOLL * seconds / 86400


def _meanings(text: Encoding) -> list[int]:
    return [row[leaf.VALUE] or row[leaf.LEMMA] for row in text.leaves.tolist()]


def _new_spans(text: Encoding, told: Sequence[Comparison], said: set[int]) -> list[list[int]]:
    """Runs of words that no earlier item of the story matched or held. A conflicting word is new in any case."""
    if any(result.relation == "same" for result in told):
        return []
    matched, clashing = (
        {
            place
            for result in told
            for link in result.match
            if link.kind == kind
            for span in link.a
            for place in range(*span)
        }
        for kind in ("match", "conflict")
    )
    side, meanings = Side(text.whole(), np.empty(0)), _meanings(text)
    spans: list[list[int]] = []
    is_open = False
    for word, stem in side.stems.items():
        start, end = side.span(word)
        if side.has(stem, leaf.FUNCTION):
            continue
        is_new = start not in matched and (
            start in clashing or meanings[stem] not in said or side.has(stem, leaf.NEGATOR)
        )
        if is_new and is_open:
            spans[-1][1] = end
        elif is_new:
            spans.append([start, end])
        is_open = is_new
    return spans


def stream(items: Iterable[tuple[str, Any]], *, nlp: Language | None = None, **settings: Any) -> Iterator[Placement]:
    """Titles with their times, placed one by one as they come. `settings` are those of `StoryStream`."""
    read_time = TimeReader()
    with StoryStream(nlp, **settings) as stories:
        for title, published in items:
            (placement,) = stories.place([stories.item(title, read_time(published))])
            if isinstance(placement, TextError):
                raise placement
            yield placement
