"""When one text makes another needless."""

import marshal
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from ..batches import batches
from ..comparison import Comparison, Relation
from ..errors import TextError
from ..hebrew.normal import POINTS
from ..hebrew.typed import spelling
from ..retrieval.analyst import Analysed, Analyst
from ..trees.encoding import Encoding
from .facts import Facts, facts_of, numbers_key

_MOST_JUDGED = 5


class Prepared(NamedTuple):
    """All that is kept of a text for finding its repeats."""

    analysed: Analysed
    packed_facts: bytes  # a tenth of the size of the objects
    numbers: int

    def facts(self) -> Facts:
        return Facts(*marshal.loads(self.packed_facts))


def prepare(analyst: Analyst, texts: Iterable[str]) -> Iterator[Prepared | TextError]:
    def with_facts(analysed: Analysed, encoding: Encoding) -> Prepared:
        return Prepared(analysed, marshal.dumps(tuple(facts_of(encoding, analyst.embed))), numbers_key(encoding))

    for batch in batches(texts, 1024, len):
        found = list(analyst.analyse_into(with_facts, batch))
        # A pointed number word lacks vowel letters, and is known only in its full spelling.
        pointed = {at: row for at, row in enumerate(found) if isinstance(row, Prepared) and POINTS.search(batch[at])}
        encodings = analyst.encoder.encode([" ".join(map(spelling, batch[at].split())) for at in pointed])
        for (at, row), encoding in zip(pointed.items(), encodings, strict=True):
            found[at] = row._replace(numbers=numbers_key(encoding))
        yield from found


class RepeatTest:
    def __init__(self, analyst: Analyst, texts: Mapping[str, Prepared], threshold: float, subsumed: bool) -> None:
        self.analyst, self.texts, self.threshold, self.subsumed = analyst, texts, threshold, subsumed

    def worth_judging(self, text: str, keepers: Iterable[str]) -> list[str]:
        """The first few of the keepers that have the text's facts."""
        ours = self.texts[text].facts()

        def may_replace(keeper: str) -> bool:
            theirs = self.texts[keeper].facts()
            # A pointed name, spelled without its vowel letters, looks like another name.
            return (theirs.covers(ours) if self.subsumed else theirs.equals(ours)) or (
                theirs.skeleton == ours.skeleton and self.analyst.comparer.typed_alike(keeper, text)
            )

        return list(islice(filter(may_replace, keepers), _MOST_JUDGED))

    def compare(self, pairs: Sequence[tuple[str, str]]) -> Iterator[Comparison | None]:
        texts = ((self.texts[a].analysed, self.texts[b].analysed) for a, b in pairs)
        # Below this, even a certain second member would not lift the mean to the threshold.
        return self.analyst.compare(texts, least_agreement=2 * self.threshold - 1)

    def replaces(self, result: Comparison) -> bool:
        """Whether text A makes text B needless."""
        allowed: tuple[Relation, ...] = ("same", "a_adds") if self.subsumed else ("same",)
        if result.relation not in allowed or sum(result.odds[name] for name in allowed) < self.threshold:
            return False
        # The judge lets a small detail pass, such as "deputy". Here a lone noun or adjective keeps its row.
        for side in "b" if result.relation == "a_adds" else "ab":
            spans = [span for link in result.match if link.kind == "extra" for span in link[side]]
            describing = self.texts[getattr(result, side)].facts().describing
            if any(start <= place < end for start, end in spans for place in describing):
                return False
        return True
