"""The amounts, dates, names, ids, addresses and negations of a text. Rows that differ in these are never merged."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from ..hebrew.lists import read_list
from ..hebrew.normal import normalise
from ..hebrew.typed import skeleton
from ..retrieval.embedding import Embedder
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

# What a number's value or a word's normal form loses: 1.10 is a date, 500- a debt, and aB3 is not Ab3.
_LITERAL = re.compile(r"[<>≤≥]|(?<!\d)\d+(?:\.\d+|[-+](?!\w))|(?<![0-9A-Za-z])\d*[A-Za-z][0-9A-Za-z]*(?:[-+#]+(?!\w))?")
_VERB, _FIXED = leaf.key("VERB"), leaf.key("fixed")
_NOUNS = frozenset(map(leaf.key, ["NOUN", "PROPN"]))
_DESCRIBING = _NOUNS | {leaf.key("ADJ")}


@cache
def _keys(name: str) -> frozenset[int]:
    return frozenset(leaf.key(word) for group in read_list(name) for word in group)


class Facts(NamedTuple):
    numbers: tuple[int, ...]
    literals: tuple[str, ...]
    negated: tuple[int, ...]
    # Each name as the keys that may stand for it, and the keys of all the words.
    names: tuple[tuple[int, int], ...]
    words: tuple[int, ...]
    # For each noun, its role and preposition; and where the nouns and adjectives start.
    places: dict[int, int]
    describing: tuple[int, ...]
    # Shared by texts that differ only in how they are typed.
    skeleton: int

    def covers(self, other: "Facts") -> bool:
        numbers = iter(self.numbers)
        return (
            self.negated == other.negated
            and all(norm in self.words or lemma in self.words for norm, lemma in other.names)
            and all(number in numbers for number in other.numbers)
            and all(literal in self.literals for literal in other.literals)
            and not self._has_exchange_with(other)
        )

    def _has_exchange_with(self, other: "Facts") -> bool:
        """Whether two nouns took each other's places, as a payer and a payee might."""
        moves = {(place, other.places.get(noun, place)) for noun, place in self.places.items()}
        return any(old != new and (new, old) in moves for old, new in moves)

    def equals(self, other: "Facts") -> bool:
        return self.numbers == other.numbers and self.covers(other) and other.covers(self)


def numbers_key(text: Encoding) -> int:
    """Texts with the same numbers share it, however their dates and times are padded and separated."""
    places = np.flatnonzero(text.leaves[:, leaf.VALUE])
    numbers = {
        str(row[leaf.VALUE]) if row[leaf.PRECISION] else re.sub("[^1-9]", "", normalise(text.text[start:end]))
        for row, (start, end) in zip(text.leaves[places].tolist(), text.tree.spans[places].tolist(), strict=True)
    }
    return leaf.key(" ".join(sorted(numbers)))


def facts_of(text: Encoding, embedder: Embedder) -> Facts:
    """Numbers keep their order, since a swap of two amounts is a difference too."""
    numbers, names, negated = [], [], []
    words: set[int] = set()
    previous = in_address = 0
    rows = text.leaves.tolist()
    for row, (_, end), following in zip(rows, text.tree.spans.tolist(), [*rows[1:], rows[-1]], strict=True):
        flags, keys = row[leaf.FLAGS], (row[leaf.NORM], row[leaf.LEMMA])
        words.update(keys)
        if flags & leaf.NEGATOR:
            negated.append(following[leaf.ROOT])
        stands_alone = not flags & leaf.GLUED and text.text[end : end + 1] in ("", " ", ",", ".", ")")
        if flags & leaf.NUMBER:
            if row[leaf.VALUE] != previous or flags & leaf.DIGITS:
                numbers.append(row[leaf.VALUE])
        elif (
            flags & leaf.NAME or (row[leaf.LENGTH] == 1 and stands_alone) or (in_address and not flags & leaf.FUNCTION)
        ):
            # The lemma of a name is no guide: דן and דנה may share one.
            names.append((keys[0], keys[0]))
        elif flags & leaf.FUNCTION:
            continue
        elif (row[leaf.POS] != _VERB and embedder.is_rare(row)) or not _keys("measures").isdisjoint(keys):
            names.append(keys)
        previous, in_address = row[leaf.VALUE], 2 if keys[0] in _keys("places") else max(in_address - 1, 0)
    literals = (found if re.search(r"\d", found) else found.lower() for found in _LITERAL.findall(text.text))
    places = {row[leaf.LEMMA]: row[leaf.MARKER] or row[leaf.ROLE] for row in rows if row[leaf.POS] in _NOUNS}
    starts = zip(rows, text.tree.spans[:, 0].tolist(), strict=True)
    describing = tuple(start for row, start in starts if row[leaf.POS] in _DESCRIBING and row[leaf.DEP] != _FIXED)
    exact = tuple(numbers), tuple(literals), tuple(sorted(negated)), tuple(names)
    return Facts(*exact, tuple(words), places, describing, leaf.key(skeleton(text.text)))
