"""The match as the user sees it: whole words, by character offsets."""

from typing import NamedTuple

import numpy as np

from ..comparison import Kind, Link
from ..jit import kernel
from ..trees import leaves as leaf

_KINDS: tuple[Kind, ...] = ("match", "conflict", "extra")
_MATCH, _CONFLICT, _EXTRA = range(3)


class Matches(NamedTuple):
    """The solved matches of a batch. Texts 2k and 2k + 1 are pair k."""

    leaves: np.ndarray  # texts by leaves by columns, padded
    lengths: np.ndarray
    spans: np.ndarray  # of the leaves of all the texts, one text after another
    items: np.ndarray  # texts by leaves
    costs: np.ndarray  # pairs by items
    clashing: np.ndarray  # pairs by items


def links_of(matches: Matches) -> list[list[Link]]:
    """An affix goes with its stem and takes its share of its item's cost along. Neighbouring extras join."""
    counts, kinds, costs, owners, spans = _group_batch(*matches)
    sides: list[list[list[int]]] = [[] for _ in range(2 * len(kinds))]
    for owner, span in zip(owners.tolist(), spans.tolist(), strict=True):
        sides[owner].append(span)
    links = list(map(Link, map(_KINDS.__getitem__, kinds.tolist()), sides[::2], sides[1::2], costs.round(6).tolist()))
    return [links[end - count : end] for count, end in zip(counts.tolist(), counts.cumsum().tolist(), strict=True)]


@kernel
def typed_words(leaves: np.ndarray) -> np.ndarray:
    """A word as typed is a stem with its prefixes and suffixes. Each row holds its range of leaves, then its stem."""
    words, count, best = np.empty((len(leaves), 3), np.int64), 0, 0
    for index in range(len(leaves)):
        flags = leaves[index, leaf.FLAGS]
        if index == 0 or not flags & leaf.GLUED:
            words[count, 0], count, best = index, count + 1, -1
        rank = leaves[index, leaf.LENGTH] + (0 if flags & leaf.FUNCTION else 1 << 32)
        if rank > best:
            words[count - 1, 2], best = index, rank
        words[count - 1, 1] = index + 1
    return words[:count]


@kernel
def _shown_items(words: np.ndarray, items: np.ndarray, shared: np.ndarray, clashing: np.ndarray) -> np.ndarray:
    """The item under which each word is shown: its stem's, unless only an affix has a partner, and clashes."""
    shown = np.empty(len(words), np.int64)
    for word in range(len(words)):
        shown[word] = items[words[word, 2]]
        if not shared[shown[word]]:
            for index in range(words[word, 1] - 1, words[word, 0] - 1, -1):
                if clashing[items[index]]:
                    shown[word] = items[index]
    return shown


@kernel
def _tally(items: np.ndarray, size: int) -> np.ndarray:
    counts = np.zeros(size, np.int64)
    for item in items:
        counts[item] += 1
    return counts


@kernel
def _group_batch(
    leaves: np.ndarray,
    lengths: np.ndarray,
    spans: np.ndarray,
    items: np.ndarray,
    costs: np.ndarray,
    clashing: np.ndarray,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Each pair's count of links; each link's kind and cost; and each range, under twice its link plus its side."""
    counts, kinds, paid = np.zeros(len(costs), np.int64), np.empty(len(spans), np.int64), np.zeros(len(spans))
    owners, ranges = np.empty(len(spans), np.int64), np.empty((len(spans), 2), np.int64)
    size, link_count, range_count, first_leaf = costs.shape[1], 0, 0, 0
    for pair in range(len(costs)):
        a, b = 2 * pair, 2 * pair + 1
        own = items[a, : lengths[a]], items[b, : lengths[b]]
        words = typed_words(leaves[a, : lengths[a]]), typed_words(leaves[b, : lengths[b]])
        in_a, in_b = _tally(own[0], size), _tally(own[1], size)
        shown = (
            _shown_items(words[0], own[0], in_a * in_b, clashing[pair]),
            _shown_items(words[1], own[1], in_a * in_b, clashing[pair]),
        )
        paired = _tally(shown[0], size) * _tally(shown[1], size)
        link_of, first_link = np.full(size, -1), link_count
        for side in range(2):
            link = -1
            for word in range(len(words[side])):
                item, start, end = shown[side][word], words[side][word, 0], words[side][word, 1]
                if paired[item] and link_of[item] >= 0:
                    link = link_of[item]
                elif paired[item] or link < 0 or kinds[link] != _EXTRA:
                    link = link_of[item] = link_count
                    kinds[link], link_count = _MATCH if paired[item] else _EXTRA, link_count + 1
                if word == 0 or owners[range_count - 1] != 2 * link + side:
                    owners[range_count], ranges[range_count, 0] = 2 * link + side, spans[first_leaf + start, 0]
                    range_count += 1
                ranges[range_count - 1, 1] = spans[first_leaf + end - 1, 1]
                for part in own[side][start:end]:
                    paid[link] += costs[pair, part] / (in_a[part] + in_b[part])
                    # A clash on a prefix, as between "from" and "to", is a clash of the words that carry it.
                    if paired[item] and clashing[pair, part]:
                        kinds[link] = _CONFLICT
            first_leaf += lengths[a + side]
        counts[pair] = link_count - first_link
    return counts, kinds[:link_count], paid[:link_count], owners[:range_count], ranges[:range_count]
