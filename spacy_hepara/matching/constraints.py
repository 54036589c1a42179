"""What holds whatever the weights say."""

from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple, TypeVar

import numpy as np

from ..comparison import Link, Relation
from ..lexicon import Lexicon, relation_bits
from ..trees import leaves as leaf
from .features import relations_between
from .sides import Side

Item = TypeVar("Item")

_EQUIVALENT, _OPPOSED = "equivalent", "opposed"
_BITS = {
    _EQUIVALENT: relation_bits("synonym", "near synonym", "abbreviation"),
    _OPPOSED: relation_bits("antonym", "alternative"),
}
_LONGEST_DIFFERENCE = 6


class Difference(NamedTuple):
    relation: Relation
    a: list[int]
    b: list[int]


def match_if_typed_alike(a: str, b: str, lexicon: Lexicon, offsets: tuple[int, int] = (0, 0)) -> list[Link] | None:
    """Texts that differ only in how they are typed match word for word, at no cost."""
    if lexicon.skeleton(a) != lexicon.skeleton(b):
        return None
    ours, theirs = lexicon.typed_words(a), lexicon.typed_words(b)
    if len(ours) != len(theirs) or any(x.spellings.isdisjoint(y.spellings) for x, y in zip(ours, theirs, strict=True)):
        return None
    return [
        Link("match", [[offsets[0] + x.start, offsets[0] + x.end]], [[offsets[1] + y.start, offsets[1] + y.end]], 0.0)
        for x, y in zip(ours, theirs, strict=True)
        if not all(map(leaf.is_punctuation, x.spellings))
    ]


def lone_difference(a: Side, b: Side, tables: dict[str, np.ndarray]) -> Difference | None:
    """The leaves of the one number, name, negation or opposite that is all that the texts differ in."""
    if abs(len(a.words) - len(b.words)) > _LONGEST_DIFFERENCE:
        return None
    a_words, b_words = _unshared(a.words, b.words, _as_typed(a), _as_typed(b))
    if max(len(a_words), len(b_words)) > _LONGEST_DIFFERENCE:
        return None
    ours, theirs = _content(a, a_words), _content(b, b_words)
    for column in (leaf.NORM, leaf.LEMMA):
        ours, theirs = _unshared(ours, theirs, _column(a, column), _column(b, column))

    def all_are(flag: int) -> bool:
        return all(a.has(index, flag) for index in ours) and all(b.has(index, flag) for index in theirs)

    if all_are(leaf.NEGATOR) and (len(ours) + len(theirs)) % 2:
        return Difference("conflict", ours, theirs)
    if all_are(leaf.NUMBER) and set(map(_column(a, leaf.VALUE), ours)) != set(map(_column(b, leaf.VALUE), theirs)):
        return Difference("conflict" if ours and theirs else "a_adds" if ours else "b_adds", ours, theirs)
    in_one_place = len(ours) == len(theirs) == len(a_words) == len(b_words) == 1 and ours == theirs
    if in_one_place and _related(a.leaves[ours[0]], b.leaves[theirs[0]], tables) == _OPPOSED:
        return Difference("conflict", ours, theirs)
    if ours and theirs and all_are(leaf.NAME):
        same_name = (_may_be_one_name(a.leaves[i], b.leaves[j], tables) for i in ours for j in theirs)
        return None if any(same_name) else Difference("conflict", ours, theirs)
    return None


def clashing_numbers(a: Side, b: Side) -> set[int]:
    """The items that pair two counts of one thing which differ by more than rounding."""
    ours, theirs = _numbers_by_item(a), _numbers_by_item(b)
    return {
        item
        for item in ours.keys() & theirs.keys()
        if all(_numbers_clash(a, i, b, j) for i in ours[item] for j in theirs[item])
    }


def _numbers_by_item(side: Side) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for index, row in enumerate(side.rows):
        if row[leaf.VALUE]:
            found.setdefault(side.items[index], []).append(index)
    return found


def _numbers_clash(a: Side, i: int, b: Side, j: int) -> bool:
    x, y = a.rows[i], b.rows[j]
    rounded = abs(x[leaf.MAGNITUDE] - y[leaf.MAGNITUDE]) < 100 and x[leaf.PRECISION] != y[leaf.PRECISION]
    # Half a year is six months, so the units must agree. Dates and times have many forms, and no precision.
    same_unit = a.rows[i + x[leaf.HEAD]][leaf.LEMMA] == b.rows[j + y[leaf.HEAD]][leaf.LEMMA]
    plain = bool(x[leaf.PRECISION] and y[leaf.PRECISION])
    return x[leaf.VALUE] != y[leaf.VALUE] and plain and same_unit and not rounded


def _may_be_one_name(a: np.ndarray, b: np.ndarray, tables: dict[str, np.ndarray]) -> bool:
    respelled = a[leaf.LOOSE] == b[leaf.LOOSE] and min(a[leaf.LENGTH], b[leaf.LENGTH]) >= 5
    return bool(respelled) or _related(a, b, tables) == _EQUIVALENT


def _related(a: np.ndarray, b: np.ndarray, tables: dict[str, np.ndarray]) -> str | None:
    """Words that the lists call both are equivalent in one of their senses."""
    found = relations_between(a, b, tables["pairs"], tables["relations"])
    return next((name for name, bits in _BITS.items() if found & bits), None)


def _as_typed(side: Side) -> Callable[[range], str]:
    return lambda word: side.text[slice(*side.span(word))]


def _column(side: Side, column: int) -> Callable[[int], int]:
    return lambda index: side.rows[index][column]


def _content(side: Side, words: list[range]) -> list[int]:
    return [index for word in words for index in word if not side.has(index, leaf.FUNCTION)]


def _unshared(
    ours: Sequence[Item],
    theirs: Sequence[Item],
    our_key: Callable[[Item], Hashable],
    their_key: Callable[[Item], Hashable],
) -> tuple[list[Item], list[Item]]:
    """What is left of each list once equal items have cancelled, one against one."""

    def left_of(items: Sequence[Item], keys: list[Hashable], others: list[Hashable]) -> list[Item]:
        spare = Counter(others)
        left = []
        for item, key in zip(items, keys, strict=True):
            if spare.get(key):
                spare[key] -= 1
            else:
                left.append(item)
        return left

    our_keys, their_keys = list(map(our_key, ours)), list(map(their_key, theirs))
    return left_of(ours, our_keys, their_keys), left_of(theirs, their_keys, our_keys)
