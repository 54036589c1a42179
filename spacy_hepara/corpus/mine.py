"""Candidate pairs for labelling: similar headlines from different outlets, close in time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import tzinfo
from typing import Any

from spacy.language import Language

from ..comparison import Comparison
from ..progress import progress
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.neighbours import candidate_pairs
from .feeds import Headline

WINDOW_HOURS = 48.0
LEAST_COSINE = 0.5
_NEIGHBOURS = 10


@dataclass(frozen=True, slots=True)
class MinedPair:
    a: Headline
    b: Headline
    cosine: float
    comparison: Comparison

    def columns(self, zone: tzinfo) -> dict[str, Any]:
        result = self.comparison
        # The verdict is not called a label, so that no one trains on it by mistake.
        found = {
            "a": result.a,
            "b": result.b,
            "cosine": self.cosine,
            "predicted": result.relation,
            "score": result.score,
        }
        for side, headline in (("a", self.a.columns(zone)), ("b", self.b.columns(zone))):
            found |= {f"{side}_{name}": headline[name] for name in ("source", "published")}
        return found


def mine(
    headlines: Iterable[Headline],
    *,
    nlp: Language | None = None,
    window_hours: float = WINDOW_HOURS,
    least_cosine: float = LEAST_COSINE,
) -> Iterator[MinedPair]:
    """Only two windows of headlines are held analysed at a time. One with no source is from an outlet of its own."""
    analyst, window = Analyst(nlp), 3600 * window_hours
    periods = defaultdict(list)
    for headline in headlines:
        periods[int(headline.time // window)].append(headline)
    earlier: list[tuple[Headline, Analysed]] = []
    for number, members in progress(sorted(periods.items()), "Mining", " periods"):
        found = zip(members, analyst.analyse([member.title for member in members]), strict=True)
        present = [(headline, text) for headline, text in found if isinstance(text, Analysed)]
        yield from mine_period(analyst, earlier + present, number, window, least_cosine)
        earlier = present if number + 1 in periods else []


def mine_period(
    analyst: Analyst, headlines: Iterable[tuple[Headline, Analysed]], number: int, window: float, least_cosine: float
) -> Iterator[MinedPair]:
    """The pairs whose later headline is in the period of this number, given its headlines and the last period's."""
    both = sorted(headlines, key=lambda member: (member[0].time, member[0].source, member[0].title))
    pairs: dict[frozenset[str], tuple[Headline, Headline, float, tuple[Analysed, Analysed]]] = {}
    for first, second, cosine in sorted(candidate_pairs([text for _, text in both], _NEIGHBOURS, least_cosine)):
        (a, a_text), (b, b_text) = both[first], both[second]
        across = a.source != b.source or not a.source
        if b.time // window == number and across and b.time - a.time <= window and a.title != b.title:
            pairs.setdefault(frozenset([a.title, b.title]), (a, b, cosine, (a_text, b_text)))
    results = analyst.compare(texts for *_, texts in pairs.values())
    for (a, b, cosine, _), result in zip(pairs.values(), results, strict=True):
        if result:
            yield MinedPair(a, b, round(cosine, 4), result)
