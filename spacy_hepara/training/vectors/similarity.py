"""How well cosines between word vectors follow ratings of similarity."""

from collections.abc import Sequence
from pathlib import Path

from scipy.stats import spearmanr
from spacy.vectors import Vectors

from ...geometry import unit
from ...hebrew.normal import normalise

Rating = tuple[str, str, float]


def read_ratings(path: Path) -> list[Rating]:
    rows = [line.split("\t") for line in path.read_text(encoding="utf-8-sig").splitlines()[1:]]
    return [(normalise(first).strip(), normalise(second).strip(), float(score)) for first, second, score in rows]


def rank_correlation(table: Vectors, ratings: Sequence[Rating]) -> float:
    """No pair is left out: every word has a vector."""
    firsts, seconds, scores = zip(*ratings, strict=True)
    cosines = (unit(table.get_batch(firsts)) * unit(table.get_batch(seconds))).sum(axis=1)
    return float(spearmanr(cosines, scores).statistic)
