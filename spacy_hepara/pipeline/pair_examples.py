"""A labelled pair as an `Example`: one Doc, with its two sides marked and the relations that its label allows."""

import math
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..comparison import RELATIONS, Relation
from ..models.pairs import UNLINKED, UNMARKED, PairTargets
from ..trees.encoding import Encoding

_SIDES, _LINKS, _GRADE = "sides", "links", "grade"


class TrainingPair(NamedTuple):
    """`links` are groups of corresponding words, as indexes into `text.split()`."""

    a: str
    b: str
    allowed: list[Relation]
    links: Sequence[Mapping[str, Any]] | None
    grade: float = math.nan


def pair_example(
    vocab: Vocab,
    a: str,
    b: str,
    allowed: Iterable[Relation],
    links: Sequence[Mapping[str, Any]] | None = None,
    grade: float = math.nan,
) -> Example:
    first, words = len(a.split()), [*a.split(), *b.split()]
    reference = Doc(vocab, words, user_data={_LINKS: links, _GRADE: grade})
    reference.spans[_SIDES] = [reference[:first], reference[first:]]
    reference.cats = dict.fromkeys(allowed, 1.0)
    return Example(Doc(vocab, words), reference)


def read_pairs(examples: Iterable[Example]) -> list[TrainingPair]:
    """Examples that are no labelled pairs are passed over."""
    pairs = []
    for reference in (example.reference for example in examples):
        allowed = [relation for relation in RELATIONS if reference.cats.get(relation)]
        if allowed and _SIDES in reference.spans:
            a, b = reference.spans[_SIDES]
            known = reference.user_data
            pairs.append(TrainingPair(a.text, b.text, allowed, known.get(_LINKS), known.get(_GRADE, math.nan)))
    return pairs


def pair_targets(pairs: Sequence[tuple[Encoding, Encoding, TrainingPair]]) -> PairTargets:
    groups = np.full((2 * len(pairs), max(len(text.leaves) for a, b, _ in pairs for text in (a, b))), UNMARKED)
    for row, (a, b, pair) in enumerate(pairs):
        for side, (name, text) in enumerate((("a", a), ("b", b)) if pair.links is not None else ()):
            group_of = {word: group for group, link in enumerate(pair.links or ()) for word in link[name]}
            words = [text.text.count(" ", 0, start) for start in text.tree.spans[:, 0].tolist()]
            groups[2 * row + side, : len(words)] = [group_of.get(word, UNLINKED) for word in words]
    allowed = np.array([[name in pair.allowed for name in RELATIONS] for _, _, pair in pairs])
    return PairTargets(allowed, groups, np.array([pair.grade for _, _, pair in pairs], np.float32))
