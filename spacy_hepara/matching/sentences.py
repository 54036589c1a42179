"""Aligns the sentences of two long texts, in any order, one with one or one with two neighbours."""

import heapq
from itertools import pairwise

import numpy as np

from .. import geometry
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

_LEMMA_SLOTS = 256
_LEAST_LIKENESS = 0.35
# Two sentences must fit clearly better than either alone.
_DOUBLE_PENALTY = 0.02
_FEWEST_LEAVES = 4
_PRONOUN = leaf.key("PRON")


def align_sentences(a: Encoding, b: Encoding) -> list[tuple[range, range]]:
    """Pairs of leaf ranges, best first. A sentence in no pair is like nothing in the other text."""
    (a_units, a_bags, a_doubles), (b_units, b_bags, b_doubles) = _units(a), _units(b)
    b_starts, b_stops = np.array([(unit.start, unit.stop) for unit in b_units]).T
    a_taken, b_closed = np.zeros(len(a.leaves), bool), np.zeros(len(b_units), bool)

    def best_partner(unit: int) -> tuple[float, int, int]:
        # Among equal sentences, the one in the same place wins.
        apart = np.abs(b_starts / len(b.leaves) - a_units[unit].start / len(a.leaves))
        scores = (b_bags @ a_bags[unit]).round(4) - 1e-3 * apart - _DOUBLE_PENALTY * (b_doubles | a_doubles[unit])
        scores[b_closed | (b_doubles & a_doubles[unit])] = -1
        return -float(scores.max()), unit, int(scores.argmax())

    offers = sorted(map(best_partner, range(len(a_units))))
    aligned: list[tuple[range, range]] = []
    while offers and (-offers[0][0] >= _LEAST_LIKENESS or not aligned):
        _, unit, other = heapq.heappop(offers)
        ours, theirs = a_units[unit], b_units[other]
        if a_taken[ours.start : ours.stop].any():
            continue
        if b_closed[other]:
            heapq.heappush(offers, best_partner(unit))
            continue
        aligned.append((ours, theirs))
        a_taken[ours.start : ours.stop] = True
        b_closed |= (b_starts < theirs.stop) & (b_stops > theirs.start)
    # "No." and "He was released." take their sense from the sentence before, so they cannot move without it.
    neighbours = {(ours.stop, theirs.stop) for ours, theirs in aligned} | {(0, 0)}
    settled = [pair for pair in aligned if (pair[0].start, pair[1].start) in neighbours or not _leans_back(a, pair[0])]
    return settled or aligned[:1]


def _leans_back(text: Encoding, unit: range) -> bool:
    opens = text.leaves[unit.start + 1 : unit.start + _FEWEST_LEAVES, leaf.FLAGS] & leaf.OPENS_SENTENCE
    return len(unit) < _FEWEST_LEAVES or opens.any() or text.leaves[unit.start, leaf.POS] == _PRONOUN


def _units(text: Encoding) -> tuple[list[range], np.ndarray, np.ndarray]:
    """Each sentence and each two neighbours, as a unit-length bag of word vectors and lemmas."""
    sentences = text.sentences()
    starts = [sentence.start for sentence in sentences]
    weights = np.where(text.leaves[:, leaf.FLAGS] & leaf.FUNCTION, 0.1, 1.0).astype(np.float32)
    lemmas = np.zeros((len(sentences), _LEMMA_SLOTS), np.float32)
    owners = np.repeat(np.arange(len(sentences)), [len(sentence) for sentence in sentences])
    hashes = text.leaves[:, leaf.LEMMA]
    np.add.at(lemmas, (owners, hashes % _LEMMA_SLOTS), weights * np.where(hashes // _LEMMA_SLOTS % 2, 1, -1))
    singles = np.hstack([np.add.reduceat(text.vectors[: len(weights)] * weights[:, None], starts), lemmas])
    bags = np.vstack([singles, singles[:-1] + singles[1:]])
    units = sentences + [range(first.start, second.stop) for first, second in pairwise(sentences)]
    return (units, geometry.unit(bags), np.arange(len(units)) >= len(sentences))
