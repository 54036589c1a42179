"""A labelled pair as an `Example`: one Doc, with its two sides marked and the relations that its label allows."""

from collections.abc import Iterable

from spacy.tokens import Doc
from spacy.training import Example
from spacy.vocab import Vocab

from ..comparison import RELATIONS, Relation

_SIDES = "sides"


def pair_example(vocab: Vocab, a: str, b: str, allowed: Iterable[Relation]) -> Example:
    first, words = len(a.split()), [*a.split(), *b.split()]
    reference = Doc(vocab, words)
    reference.spans[_SIDES] = [reference[:first], reference[first:]]
    reference.cats = dict.fromkeys(allowed, 1.0)
    return Example(Doc(vocab, words), reference)


def read_pairs(examples: Iterable[Example]) -> list[tuple[str, str, list[Relation]]]:
    """Examples that are no labelled pairs are passed over."""
    pairs = []
    for reference in (example.reference for example in examples):
        allowed = [relation for relation in RELATIONS if reference.cats.get(relation)]
        if allowed and _SIDES in reference.spans:
            a, b = reference.spans[_SIDES]
            pairs.append((a.text, b.text, allowed))
    return pairs
