"""Candidate pairs for labelling: similar headlines from different outlets, close in time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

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
    for headline in sorted(headlines, key=lambda headline: headline.time):
        periods[headline.time // window].append(headline)
    earlier: list[tuple[Headline, Analysed]] = []
    for members in progress(periods.values(), "Mining", " periods"):
        found = zip(members, analyst.analyse([member.title for member in members]), strict=True)
        present = [(headline, text) for headline, text in found if isinstance(text, Analysed)]
        both = earlier + present
        pairs: dict[frozenset[str], tuple[Headline, Headline, float, tuple[Analysed, Analysed]]] = {}
        for first, second, cosine in sorted(candidate_pairs([text for _, text in both], _NEIGHBOURS, least_cosine)):
            (a, a_text), (b, b_text) = both[first], both[second]
            across = a.source != b.source or not a.source
            if second >= len(earlier) and across and b.time - a.time <= window and a.title != b.title:
                pairs.setdefault(frozenset([a.title, b.title]), (a, b, cosine, (a_text, b_text)))
        results = analyst.compare(texts for *_, texts in pairs.values())
        for (a, b, cosine, _), result in zip(pairs.values(), results, strict=True):
            if result:
                yield MinedPair(a, b, round(cosine, 4), result)
        earlier = present
