"""The amounts, dates, names, ids, addresses and negations of a text. Rows that differ in these are never merged."""

from functools import cache
from typing import NamedTuple

from ..hebrew.lists import read_list
from ..retrieval.embedding import Embedder
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

_VERB = leaf.key("VERB")


@cache
def _keys(name: str) -> frozenset[int]:
    return frozenset(leaf.key(word) for group in read_list(name) for word in group)


class Facts(NamedTuple):
    numbers: tuple[int, ...]
    negations: int
    # Each name as the keys that may stand for it, and the keys of all the words.
    names: tuple[tuple[int, int], ...]
    words: frozenset[int]

    def has_names_of(self, other: "Facts") -> bool:
        return all(norm in self.words or lemma in self.words for norm, lemma in other.names)

    def equals(self, other: "Facts") -> bool:
        same_numbers = self.numbers == other.numbers and self.negations == other.negations
        return same_numbers and self.has_names_of(other) and other.has_names_of(self)

    def covers(self, other: "Facts") -> bool:
        ours = iter(self.numbers)
        return (
            self.negations == other.negations
            and all(number in ours for number in other.numbers)
            and self.has_names_of(other)
        )


def facts_of(text: Encoding, embedder: Embedder) -> Facts:
    """Numbers keep their order, since a swap of two amounts is a difference too."""
    numbers, names = [], []
    words: set[int] = set()
    negations = previous = in_address = 0
    for row in text.leaves.tolist():
        flags, keys = row[leaf.FLAGS], (row[leaf.NORM], row[leaf.LEMMA])
        words.update(keys)
        negations += bool(flags & leaf.NEGATOR)
        if flags & leaf.NUMBER:
            if row[leaf.VALUE] != previous:
                numbers.append(row[leaf.VALUE])
        elif flags & leaf.FUNCTION:
            continue
        elif (
            flags & leaf.NAME
            or in_address
            or (row[leaf.POS] != _VERB and embedder.is_rare(row))
            or not _keys("measures").isdisjoint(keys)
        ):
            # The lemma of a name is no guide: דן and דנה may share one.
            names.append((keys[0], keys[0]) if flags & leaf.NAME or in_address else keys)
        previous, in_address = row[leaf.VALUE], 2 if keys[0] in _keys("places") else max(in_address - 1, 0)
    return Facts(tuple(numbers), negations, tuple(names), frozenset(words))
