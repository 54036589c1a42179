"""The shipped vectors: a block for meaning, from the teacher and the word lists, and one from the ranking loss."""

from collections.abc import Collection
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.decomposition import PCA

from ...geometry import unit
from . import relations
from .corpus import Counts
from .relations import Pairs
from .table import WordTable

INGREDIENTS = ("ranking", "teacher", "wordnet", "lists")
_MEANING_WIDTH, _RANKING_WIDTH = 88, 40
_RANKING_SHARE = 0.25
_PULL = {"inflections": 0.6, "spellings": 1.0, "wordnet": 0.5, "synonyms": 0.8, "antonyms": -0.4}


def blend(work: Path, lexical: Path, ingredients: Collection[str] = INGREDIENTS) -> list[WordTable]:
    blocks = []
    if "teacher" in ingredients:
        teacher = WordTable.load(work / "vectors" / "teacher.npz")
        pairs = {
            "inflections": relations.inflections(work / "corpus" / "treebank-train.spacy"),
            "spellings": relations.spelling_variants(teacher),
        }
        if "wordnet" in ingredients:
            pairs["wordnet"] = relations.within(relations.wordnet_synsets(lexical, Counts.load(work / "vectors").words))
        if "lists" in ingredients:
            pairs |= {name: relations.listed(name) for name in ("synonyms", "antonyms")}
        blocks.append(_scaled(_meaning(teacher, pairs), 1 - _RANKING_SHARE))
    if "ranking" in ingredients:
        ranking = WordTable.load(work / "vectors" / "ranking.npz")
        blocks.append(_scaled(WordTable(ranking.words, _reduce(unit(ranking.vectors), _RANKING_WIDTH)), _RANKING_SHARE))
    return blocks


def _scaled(table: WordTable, share: float) -> WordTable:
    return WordTable(table.words, unit(table.vectors) * share**0.5)


def _reduce(vectors: np.ndarray, width: int) -> np.ndarray:
    """Principal axes of the commonest words, whose vectors are the most reliable."""
    common = vectors[:20_000]
    return PCA(min(width, *common.shape), svd_solver="covariance_eigh").fit(common).transform(vectors)


def _meaning(teacher: WordTable, pairs: dict[str, Pairs]) -> WordTable:
    rows = teacher.rows()
    edges = {
        name: np.array([(rows[a], rows[b]) for a, b in found if a in rows and b in rows], int).reshape(-1, 2)
        for name, found in pairs.items()
    }
    return WordTable(teacher.words, _retrofit(unit(_reduce(teacher.vectors, _MEANING_WIDTH)), edges))


def _retrofit(start: np.ndarray, edges: dict[str, np.ndarray]) -> np.ndarray:
    """Move each word towards the mean of its neighbours of each kind, or away from it (Faruqui et al. 2015)."""
    pull = sparse.csr_array((len(start), len(start)))
    for name, found in edges.items():
        ends, others = np.concatenate([found, found[:, ::-1]]).T
        shares = _PULL[name] / np.bincount(ends, minlength=len(start))[ends]
        pull += sparse.csr_array((shares, (ends, others)), shape=pull.shape)
    vectors = start
    for _ in range(3):
        vectors = unit(start + pull @ vectors)
    return vectors.astype(np.float32)
