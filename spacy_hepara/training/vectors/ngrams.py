"""Fits a floret table, in which a word is the mean of its character n-grams' rows, to vectors of whole words."""

from collections.abc import Sequence

import numpy as np
import spacy
from scipy import sparse
from spacy.language import Language
from spacy.vectors import Vectors

from ...pipeline.lookup import vector_key
from .corpus import Counts
from .table import WordTable

ROWS = 50_000
_AFFIXED_WORDS = 25_000
_LISTED_WORDS = 50_000
_RIDGE = 0.01
_ITERATIONS = 40


def fit_table(blocks: Sequence[WordTable], counts: Counts, *, rows: int = ROWS) -> Vectors:
    """Each block gives some of the columns, for its own words. N-grams carry them over to all other words."""
    width = sum(block.vectors.shape[1] for block in blocks)
    data = np.zeros((rows, width), np.float32)
    table = Vectors(data=data, mode="floret", minn=3, maxn=4, hash_count=1, attr="NORM", name="he_hepara.vectors")
    solved = []
    for block in blocks:
        words, sources, weights = _targets(block, counts)
        solved.append(_ridge_regression(_ngram_matrix(table, words), block.vectors[sources], weights))
    data[:] = np.hstack(solved)
    return table


def vectors_pipeline(table: Vectors, counts: Counts) -> Language:
    nlp = spacy.blank("he", config={"nlp": {"tokenizer": {"@tokenizers": "spacy_hepara.Tokenizer.v1"}}})
    nlp.vocab.vectors = table
    nlp.add_pipe("hepara_vectors").words = list(counts.words)[:_LISTED_WORDS]  # type: ignore[attr-defined]
    return nlp


def _targets(block: WordTable, counts: Counts) -> tuple[list[str], list[int], np.ndarray]:
    """Besides the block's own words: prefixed and suffixed forms, and common numbers, as their stems and shapes."""
    rows = block.rows()
    found = {word: (row, float(counts.words.get(word, 5))) for word, row in rows.items()}
    for pair, count in list(counts.affixed.items())[:_AFFIXED_WORDS]:
        form, stem = pair.split(" ")
        if stem in rows and count > 20 * counts.words.get(form, 0):
            found[form] = rows[stem], count / 20
    for number in map(str, [*range(1, 201), *range(1900, 2051)]):
        if vector_key(number) in rows:
            found[number] = rows[vector_key(number)], 20
    weights = np.sqrt(np.minimum([count for _, count in found.values()], 20_000) / 20)
    return list(found), [row for row, _ in found.values()], weights.astype(np.float32)


def _ngram_matrix(table: Vectors, words: Sequence[str]) -> sparse.csr_array:
    # spaCy has no public way to ask which rows a word uses.
    hashes = [[table._get_ngram_hashes(ngram)[0] for ngram in table._get_ngrams(word)] for word in words]
    sizes = np.array([len(row) for row in hashes])
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    columns = np.concatenate(hashes) % table.shape[0]
    return sparse.csr_array((shares, columns, np.append(0, sizes.cumsum())), shape=(len(words), table.shape[0]))


def _ridge_regression(matrix: sparse.csr_array, targets: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Preconditioned conjugate gradients on all columns at once; SciPy's solvers take one at a time."""
    weighted = sparse.csr_array(matrix.multiply(weights[:, None]).T)
    diagonal = (weighted.multiply(matrix.T).sum(axis=1) + _RIDGE)[:, None].astype(np.float32)
    residual = weighted @ targets.astype(np.float32)
    solution, direction = np.zeros_like(residual), residual / diagonal
    size = np.einsum("ij,ij->j", residual, direction)
    for _ in range(_ITERATIONS):
        image = weighted @ (matrix @ direction) + _RIDGE * direction
        step = size / (np.einsum("ij,ij->j", direction, image) + 1e-20)
        solution += step * direction
        residual -= step * image
        scaled = residual / diagonal
        size, previous = np.einsum("ij,ij->j", residual, scaled), size
        direction = scaled + size / (previous + 1e-20) * direction
    return solution
