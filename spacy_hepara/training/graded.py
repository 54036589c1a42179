"""Pairs graded by similarity: a grade from 0 to 5 and two texts on each line, with tabs between."""

from collections.abc import Iterator
from pathlib import Path

from ..comparison import RELATIONS, Relation

_ONE_FOR_DEV_IN = 8
_HIGHEST_OF_NO_PARAPHRASE = 3


def graded_pairs(path: Path, split: str) -> Iterator[tuple[str, str, list[Relation], float]]:
    """The "train" or the "dev" pairs, each with the relations that its grade allows and that grade from 0 to 1."""
    for number, line in enumerate(path.read_text(encoding="utf-8").strip().split("\n")):
        if (number % _ONE_FOR_DEV_IN == 0) == (split == "dev"):
            grade, a, b = line.split("\t")
            yield a, b, list(RELATIONS[float(grade) <= _HIGHEST_OF_NO_PARAPHRASE :]), float(grade) / 5
