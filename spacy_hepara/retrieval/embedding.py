"""A vector for finding candidates: a text's word vectors and hashed lemmas, with rare words weighing most."""

from collections.abc import Sequence

import numpy as np

from ..geometry import unit
from ..trees import leaves as leaf
from ..trees.encoding import Encoding

_SLOTS, _PROBES = 384, 2
_MEANING_SHARE = 0.4


class Embedder:
    def __init__(self, commonest_words: Sequence[str], vector_width: int) -> None:
        weights = np.log(2 + np.arange(len(commonest_words)) / 8) / np.log(2 + 20_000 / 8)
        self.weights = dict(
            zip(map(leaf.key, reversed(commonest_words)), np.minimum(weights, 1).tolist()[::-1], strict=True)
        )
        self.width = vector_width + _SLOTS

    def is_rare(self, row: Sequence[int]) -> bool:
        return row[leaf.NORM] not in self.weights and row[leaf.LEMMA] not in self.weights

    def __call__(self, texts: Sequence[Encoding]) -> np.ndarray:
        """Every text must have a word."""
        if not texts:
            return np.zeros((0, self.width), np.float16)
        leaves = np.concatenate([text.leaves for text in texts])
        sizes = np.array([len(text.leaves) for text in texts])
        weights = np.array([self.weights.get(key, 1.0) for key in leaves[:, leaf.LEMMA].tolist()], np.float32)
        weights *= np.where(leaves[:, leaf.FLAGS] & leaf.FUNCTION, 0.15, 1)
        vectors = np.concatenate([text.vectors[: len(text.leaves)] for text in texts])
        meaning = np.add.reduceat(vectors * weights[:, None], sizes.cumsum() - sizes)

        bag = np.zeros((len(texts), _SLOTS), np.float32)
        owners = np.repeat(np.arange(len(texts)), sizes)
        values = leaves[:, leaf.VALUE]
        for column, share in ((leaf.LOOSE_LEMMA, 1.0), (leaf.ROOT, 0.7)):
            # The two probes of each key keep one collision from making two words alike.
            keys = np.where(values, values, leaves[:, column]) * (2 * column + 1)
            for _ in range(_PROBES):
                np.add.at(bag, (owners, keys % _SLOTS), share * weights * np.where(keys // _SLOTS % 2, 1, -1))
                keys = keys // (2 * _SLOTS)
        parts = [unit(meaning) * _MEANING_SHARE**0.5, unit(bag) * (1 - _MEANING_SHARE) ** 0.5]
        return np.hstack(parts).astype(np.float16)
