"""One text's part in a solved match, and the match as the user sees it: whole words, by character offsets."""

from collections.abc import Collection, Sequence
from itertools import pairwise

from ..comparison import Kind, Link
from ..trees import leaves as leaf
from ..trees.encoding import Passage


class Side:
    def __init__(self, passage: Passage, items: Sequence[int]) -> None:
        self.text, self.start, self.end = passage.text, passage.start, passage.end
        self.leaves = passage.leaves
        self.rows: list[list[int]] = passage.leaves.tolist()
        self.spans: list[list[int]] = passage.spans.tolist()
        self.items = list(items[: len(self.rows)])
        starts = [index for index in range(len(self.rows)) if not (index and self.has(index, leaf.GLUED))]
        # A word as typed is a stem with its prefixes and suffixes.
        self.words = [range(start, end) for start, end in pairwise([*starts, len(self.rows)])]

    def has(self, index: int, flag: int) -> bool:
        return bool(self.rows[index][leaf.FLAGS] & flag)

    def span(self, word: range) -> list[int]:
        return [self.spans[word.start][0], self.spans[word.stop - 1][1]]

    def leaves_in(self, spans: Sequence[Sequence[int]]) -> list[int]:
        """The spans count from the start of the passage."""
        starts = [first - self.start for first, _ in self.spans]
        return [index for index, first in enumerate(starts) if any(start <= first < end for start, end in spans)]

    def stem(self, word: range) -> int:
        if len(word) == 1:
            return word.start
        return max(word, key=lambda index: (not self.has(index, leaf.FUNCTION), self.rows[index][leaf.LENGTH]))

    def shown_items(self, clashing: Collection[int], shared: Collection[int]) -> list[int]:
        """The item under which each word is shown: its stem's, unless only an affix clashes or has a partner."""
        shown = []
        for word in self.words:
            item = self.items[self.stem(word)]
            if len(word) > 1 and item not in shared:
                item = next((self.items[index] for index in word if self.items[index] in clashing), item)
            shown.append(item)
        return shown


def links_of(a: Side, b: Side, costs: Sequence[float], clashing: Collection[int]) -> list[Link]:
    """An affix goes with its stem and takes its share of its item's cost along. Neighbouring extras join."""
    sizes = dict.fromkeys(a.items + b.items, 0)
    for item in a.items + b.items:
        sizes[item] += 1
    shared = set(a.items).intersection(b.items)
    shown = a.shown_items(clashing, shared), b.shown_items(clashing, shared)
    paired = set(shown[0]).intersection(shown[1])
    # A clash on a prefix, as between "from" and "to", is a clash of the words that carry it.
    flagged = {
        item
        for side, items in zip((a, b), shown, strict=True)
        for word, item in zip(side.words, items, strict=True)
        if clashing and any(side.items[index] in clashing for index in word)
    }

    spans: dict[int, tuple[list[list[int]], list[list[int]]]] = {}
    totals: dict[int, float] = {}
    for number, side in enumerate((a, b)):
        previous, group = None, 0
        for word, item in zip(side.words, shown[number], strict=True):
            if item in paired:
                group = item
            elif previous is None or previous in paired:
                group = -1 - len(spans)
            ranges = spans.setdefault(group, ([], []))[number]
            start, end = side.span(word)
            if (
                ranges
                and previous is not None
                and (item == previous or (item not in paired and previous not in paired))
            ):
                ranges[-1][1] = end
            else:
                ranges.append([start, end])
            totals[group] = totals.get(group, 0.0) + sum(costs[side.items[i]] / sizes[side.items[i]] for i in word)
            previous = item

    def kind(group: int) -> Kind:
        return "extra" if group < 0 else "conflict" if group in flagged else "match"

    return [Link(kind(group), *ranges, round(totals[group], 6)) for group, ranges in spans.items()]
