"""Documents without the sentences that repeat others."""

from collections.abc import Iterable
from dataclasses import dataclass

from spacy.language import Language

from ..hebrew.surface import Surface
from .dedup import Decision, dedup

THRESHOLD = 0.8


@dataclass(frozen=True, slots=True)
class Sentence:
    """`decision.duplicate_of` counts in the list of all sentences."""

    document: int
    paragraph: int
    text: str
    decision: Decision


def summarize(documents: Iterable[str], *, nlp: Language | None = None, threshold: float = THRESHOLD) -> list[Sentence]:
    """Every sentence in its order, each kept or left out for another that says the same or more."""
    found: list[tuple[int, int, str]] = []
    for number, document in enumerate(documents):
        words = Surface(document).words({})
        paragraph = done = 0
        for start, end in words.sentences():
            paragraph += "\n" in document[done : words.starts[start]]
            done = words.ends[end - 1]
            found.append((number, paragraph, document[words.starts[start] : done]))
    decisions = dedup([text for _, _, text in found], nlp=nlp, threshold=threshold, subsumed=True)
    return [Sentence(*place, decision) for place, decision in zip(found, decisions, strict=True)]
