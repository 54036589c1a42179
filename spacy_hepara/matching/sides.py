"""One text's part in a solved match, for the rules that read it word by word."""

from collections.abc import Sequence

import numpy as np

from ..trees import leaves as leaf
from ..trees.encoding import Passage
from .links import typed_words


class Side:
    def __init__(self, passage: Passage, items: np.ndarray) -> None:
        self.text, self.start, self.end = passage.text, passage.start, passage.end
        self.leaves = passage.leaves
        self.rows: list[list[int]] = passage.leaves.tolist()
        self.spans: list[list[int]] = passage.spans.tolist()
        self.items = items
        # A stored Doc's arrays are read-only, for which Numba would compile everything again.
        self.stems = {range(start, end): stem for start, end, stem in typed_words(passage.leaves.copy()).tolist()}
        self.words = list(self.stems)

    def has(self, index: int, flag: int) -> bool:
        return bool(self.rows[index][leaf.FLAGS] & flag)

    def span(self, word: range) -> list[int]:
        return [self.spans[word.start][0], self.spans[word.stop - 1][1]]

    def leaves_in(self, spans: Sequence[Sequence[int]]) -> list[int]:
        """The spans count from the start of the passage."""
        starts = [first - self.start for first, _ in self.spans]
        return [index for index, first in enumerate(starts) if any(start <= first < end for start, end in spans)]
