"""Vectors for a list of words, as the steps hand them to each other."""

from pathlib import Path
from typing import NamedTuple

import numpy as np


class WordTable(NamedTuple):
    words: list[str]
    vectors: np.ndarray

    @classmethod
    def load(cls, path: Path) -> "WordTable":
        with np.load(path, allow_pickle=False) as arrays:
            return cls(arrays["words"].tolist(), arrays["vectors"])

    def save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial.npz")
        np.savez(partial, words=np.array(self.words, str), vectors=self.vectors)
        partial.replace(path)

    def rows(self) -> dict[str, int]:
        return {word: row for row, word in enumerate(self.words)}
