"""A text's analysis as plain lists, which is far cheaper to make than a Doc and touches no Vocab."""

from dataclasses import dataclass
from itertools import pairwise


@dataclass(slots=True)
class Words:
    """The tokens of a text, without its white space."""

    text: str
    starts: list[int]
    ends: list[int]
    norms: list[str]
    sentence_starts: list[int]

    def __len__(self) -> int:
        return len(self.norms)

    def sentences(self) -> list[tuple[int, int]]:
        """Each sentence's range of word indexes."""
        return list(pairwise([*self.sentence_starts, len(self)]))

    def form(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]


@dataclass(slots=True)
class Parse:
    """One entry a word in each list. As in spaCy, a root is its own head."""

    words: Words
    pos: list[str]
    morphs: list[str]
    lemmas: list[str]
    heads: list[int]
    deps: list[str]
