"""Word vectors for our own components, from the very table that they were trained with.

The Doc's Vocab is never asked: a user's table of the same width would silently change every result.
"""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from spacy.vectors import Vectors
from spacy.vocab import Vocab
from thinc.api import to_numpy

from ..errors import MismatchError
from . import weights
from .bundle import BUNDLE

_MOST_CACHED_WORDS = 60_000
_DIGITS = str.maketrans("123456789", "0" * 9)


def vector_key(norm: str) -> str:
    """Numbers of one shape share a vector."""
    return norm.translate(_DIGITS)


def vectors_of(table: Vectors, words: Sequence[str]) -> np.ndarray:
    """After `spacy.prefer_gpu()` the table is on the GPU."""
    return to_numpy(table.get_batch(words))


def read_bundled_table() -> Vectors:
    return Vectors().from_disk(BUNDLE / "vocab", exclude=["strings"])


class VectorLookup:
    def __init__(self, table: Vectors) -> None:
        self.table = table
        self.width: int = table.shape[1]
        self._cache: dict[str, bytes] = {}

    @cached_property
    def fingerprint(self) -> str:
        return weights.fingerprint(self.table.shape, {"data": to_numpy(self.table.data)})

    def __call__(self, norms: Sequence[str]) -> np.ndarray:
        if len(self._cache) > _MOST_CACHED_WORDS:
            self._cache = {}
        known = self._cache
        if missing := list(set(norms).difference(known)):
            known.update(zip(missing, map(bytes, self._compute(missing).astype(np.float32)), strict=True))
        joined = bytearray().join([known[norm] for norm in norms])
        return np.frombuffer(joined, np.float32).reshape(len(norms), self.width)

    def _compute(self, norms: list[str]) -> np.ndarray:
        if self.table.mode == "floret":
            return vectors_of(self.table, [vector_key(norm) for norm in norms])
        rows = to_numpy(self.table.find(keys=norms))
        rows = np.where(rows >= 0, rows, to_numpy(self.table.find(keys=list(map(vector_key, norms)))))
        return to_numpy(self.table.data[rows]) * (rows >= 0)[:, None]


@cache
def _bundled_lookup() -> VectorLookup:
    return VectorLookup(read_bundled_table())


def lookup_for_training(vocab: Vocab) -> VectorLookup:
    return VectorLookup(vocab.vectors) if vocab.vectors.size else _bundled_lookup()


def find_lookup(vocab: Vocab, fingerprint: str, component: str) -> VectorLookup:
    own = VectorLookup(vocab.vectors)
    if vocab.vectors.size and own.fingerprint == fingerprint:
        return own
    if _bundled_lookup().fingerprint == fingerprint:
        return _bundled_lookup()
    raise MismatchError(
        f"{component} was trained with word vectors that this pipeline lacks. "
        "If you sourced it, set [initialize] vectors to the pipeline that it came from."
    )
