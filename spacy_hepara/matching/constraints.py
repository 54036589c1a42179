"""What holds whatever the weights say."""

import math
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

import numpy as np

from ..comparison import Link, Relation
from ..jit import kernel
from ..lexicon import Lexicon, relation_bits
from ..trees import leaves as leaf
from .features import relations_between
from .sides import Side

Item = TypeVar("Item")

_EQUIVALENT = relation_bits("synonym", "near synonym", "abbreviation")
_OPPOSED = relation_bits("antonym", "alternative")
_LONGEST_DIFFERENCE = 6
# One changed word can also change how its neighbours are segmented.
_MOST_RESEGMENTED = 3


class Difference(NamedTuple):
    relation: Relation
    a: list[int]
    b: list[int]


def match_if_typed_alike(a: str, b: str, lexicon: Lexicon, offsets: tuple[int, int] = (0, 0)) -> list[Link] | None:
    """Texts that differ only in how they are typed match word for word, at no cost."""
    if lexicon.skeleton(a) != lexicon.skeleton(b):
        return None
    ours, theirs = lexicon.typed_words(a), lexicon.typed_words(b)
    if len(ours) != len(theirs) or not all(x.is_like(y) for x, y in zip(ours, theirs, strict=True)):
        return None
    return [
        Link("match", [[offsets[0] + x.start, offsets[0] + x.end]], [[offsets[1] + y.start, offsets[1] + y.end]], 0.0)
        for x, y in zip(ours, theirs, strict=True)
        if not leaf.is_punctuation(x.letters)
    ]


@kernel
def may_be_constrained(leaves: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """A quick test for each pair of a batch: both texts hold a number, or few plain words are in only one."""
    found = np.zeros(len(lengths) // 2, np.bool_)
    for pair in range(len(found)):
        with_numbers = most_unshared = 0
        for text in (2 * pair, 2 * pair + 1):
            has_number, unshared = False, 0
            for ours in leaves[text, : lengths[text]]:
                has_number |= ours[leaf.VALUE] != 0
                shared = ours[leaf.FLAGS] & (leaf.FUNCTION | leaf.NAME | leaf.NUMBER | leaf.NEGATOR) != 0
                for theirs in leaves[text ^ 1, : lengths[text ^ 1]]:
                    shared |= ours[leaf.LOOSE] == theirs[leaf.LOOSE] or ours[leaf.LEMMA] == theirs[leaf.LEMMA]
                unshared += not shared
            with_numbers, most_unshared = with_numbers + has_number, max(most_unshared, unshared)
        found[pair] = with_numbers == 2 or most_unshared <= _MOST_RESEGMENTED
    return found


@dataclass(frozen=True)
class Constraints:
    lexicon: Lexicon
    tables: dict[str, np.ndarray]

    def lone_difference(self, a: Side, b: Side) -> Difference | None:
        """The leaves of the one number, name, negation or opposite that is all that the texts differ in."""
        if abs(len(a.words) - len(b.words)) > _LONGEST_DIFFERENCE:
            return None
        a_words, b_words = _unshared(a.words, b.words, self._spelling(a), self._spelling(b))
        if max(len(a_words), len(b_words)) > _LONGEST_DIFFERENCE:
            return None
        if len(a_words) == len(b_words) <= 1 and (labels := self._changed_labels(a, b)):
            return labels
        ours, theirs = _content(a, a_words), _content(b, b_words)
        for column in (leaf.NORM, leaf.LEMMA):
            ours, theirs = _unshared(ours, theirs, _key(a, column), _key(b, column))

        def all_are(flag: int) -> bool:
            return all(a.has(index, flag) for index in ours) and all(b.has(index, flag) for index in theirs)

        if all_are(leaf.NEGATOR) and (len(ours) + len(theirs)) % 2:
            return Difference("conflict", ours, theirs)
        if all_are(leaf.NUMBER) and _values(a, ours) != _values(b, theirs):
            return Difference("conflict" if ours and theirs else "a_adds" if ours else "b_adds", ours, theirs)
        if len(a_words) == len(b_words) == 1 and self._words_clash(a, a_words[0], b, b_words[0]):
            return Difference("conflict", list(a_words[0]), list(b_words[0]))
        if ours and theirs and all_are(leaf.NAME) and not any(self._one_name(a, i, b, j) for i in ours for j in theirs):
            return Difference("conflict", ours, theirs)
        return None

    def _spelling(self, side: Side) -> Callable[[range], str]:
        return lambda word: self.lexicon.spelling(side.text[slice(*side.span(word))])

    def _changed_labels(self, a: Side, b: Side) -> Difference | None:
        """Texts alike word for word, but for numbers, codes or the points of one word: also 3-1 against 1-3."""
        ours, theirs = (self.lexicon.typed_words(side.text[side.start : side.end]) for side in (a, b))
        changed = [(x, y) for x, y in zip(ours, theirs, strict=False) if not x.is_like(y)]
        if len(ours) != len(theirs) or not changed or not all(x.contradicts(y) for x, y in changed):
            return None
        return Difference(
            "conflict", a.leaves_in([x[:2] for x, _ in changed]), b.leaves_in([y[:2] for _, y in changed])
        )

    def _words_clash(self, a: Side, ours: range, b: Side, theirs: range) -> bool:
        """For the one word that differs: an opposite in the same place, or a name that only seems to have a prefix."""
        i, j = a.stems[ours], b.stems[theirs]
        if (a.has(i, leaf.NAME) or b.has(j, leaf.NAME)) and a.rows[i][leaf.NORM] == b.rows[j][leaf.NORM]:
            return not self.lexicon.may_be_one_name(self._spelling(a)(ours), self._spelling(b)(theirs))
        related = self._relations(a, i, b, j)
        if not related & _OPPOSED or related & _EQUIVALENT:
            return False
        # Where the other words moved too, the two may be converses: X taught Y, and Y learned from X.
        frames = [
            [word != own and self._spelling(side)(word) for word in side.words]
            for side, own in ((a, ours), (b, theirs))
        ]
        return frames[0] == frames[1]

    def _one_name(self, a: Side, i: int, b: Side, j: int) -> bool:
        names = self._spelling(a)(range(i, i + 1)), self._spelling(b)(range(j, j + 1))
        return self.lexicon.may_be_one_name(*names) or bool(self._relations(a, i, b, j) & _EQUIVALENT)

    def _relations(self, a: Side, i: int, b: Side, j: int) -> int:
        return relations_between(a.leaves[i], b.leaves[j], self.tables["pairs"], self.tables["relations"])


def clashing_numbers(a: Side, b: Side) -> set[int]:
    """The items that pair two counts of one thing which differ by more than rounding."""
    ours, theirs = _numbers_by_item(a), _numbers_by_item(b)
    shared = ours.keys() & theirs.keys()
    return {item for item in shared if all(_numbers_clash(a, i, b, j) for i in ours[item] for j in theirs[item])}


def _numbers_by_item(side: Side) -> dict[int, list[int]]:
    found: dict[int, list[int]] = {}
    for index, row in enumerate(side.rows):
        if row[leaf.VALUE]:
            found.setdefault(side.items[index], []).append(index)
    return found


def _numbers_clash(a: Side, i: int, b: Side, j: int) -> bool:
    x, y = a.rows[i], b.rows[j]
    # Half a year is six months, so the units must agree. Dates and times have many forms, and no precision.
    units = (side.rows[index + side.rows[index][leaf.HEAD]] for side, index in ((a, i), (b, j)))
    same_unit = len({unit[leaf.LEMMA] for unit in units}) == 1
    plain = bool(x[leaf.PRECISION] and y[leaf.PRECISION])
    return x[leaf.VALUE] != y[leaf.VALUE] and plain and same_unit and not _one_rounds_the_other(x, y)


def _one_rounds_the_other(x: list[int], y: list[int]) -> bool:
    """6,400 may stand for 6,350, but not for 6,150. A magnitude is a thousand times a logarithm."""
    coarse, fine = sorted((x, y), key=lambda row: row[leaf.PRECISION])
    gap = abs(coarse[leaf.MAGNITUDE] - fine[leaf.MAGNITUDE]) / 1000
    leading = 10 ** ((coarse[leaf.MAGNITUDE] / 1000 / math.log(10) + 1e-3) % 1)
    last_place = 10.0 ** (1 - coarse[leaf.PRECISION]) / leading
    return coarse[leaf.PRECISION] < fine[leaf.PRECISION] and gap < min(0.1, last_place + 1e-3)


def _values(side: Side, indexes: list[int]) -> set[Hashable]:
    """A date or a time is its parts, however they are padded and separated."""
    parts = {index: re.split("[.:/]", side.text[slice(*side.spans[index])]) for index in indexes}
    return {
        tuple(part.lstrip("0") for part in found)
        if len(found) > 1 and not side.rows[index][leaf.PRECISION]
        else side.rows[index][leaf.VALUE]
        for index, found in parts.items()
    }


def _key(side: Side, column: int) -> Callable[[int], int]:
    """The lemma of a name is no guide: דן and דנה may share one."""
    return lambda index: side.rows[index][leaf.NORM if side.has(index, leaf.NAME) else column]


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
        spare, left = others.copy(), []
        for item, key in zip(items, keys, strict=True):
            if key in spare:
                spare.remove(key)
            else:
                left.append(item)
        return left

    our_keys, their_keys = list(map(our_key, ours)), list(map(their_key, theirs))
    return left_of(ours, our_keys, their_keys), left_of(theirs, their_keys, our_keys)
