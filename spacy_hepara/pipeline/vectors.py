"""hepara_vectors: puts the bundled table in an empty `nlp.vocab.vectors`, and finds similar words."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, Self, cast

import numpy as np
import spacy
from spacy.attrs import NORM
from spacy.language import Language
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import TextError
from ..geometry import unit
from ..hebrew.normal import normalise
from . import weights
from .bundle import BUNDLE
from .lookup import read_bundled_table, vectors_of


class WordVectors:
    factory = "hepara_vectors"

    def __init__(self, vocab: Vocab, name: str) -> None:
        self.vocab: Any = vocab
        self.name = name
        self._usual_norm = cast(Any, vocab).lex_attr_getters.get(NORM, str.lower)
        if not vocab.vectors.size:
            vocab.vectors = read_bundled_table()
            for lexeme in self.vocab:
                if lexeme.norm_ != normalise(lexeme.text):
                    lexeme.norm_ = normalise(lexeme.text)
        self._choose_norms()

    def __call__(self, doc: Doc) -> Doc:
        return doc

    def _choose_norms(self) -> None:
        """Our table is keyed on normal forms, and spaCy does not save the function that makes them."""
        table = self.vocab.vectors
        ours = table.mode == "floret" and table.attr == NORM
        self.vocab.lex_attr_getters[NORM] = normalise if ours else self._usual_norm

    @cached_property
    def words(self) -> list[str]:
        """The table holds n-grams, not words, so these are the words to search or export, commonest first."""
        return self.from_disk(BUNDLE / "hepara_vectors").words

    def word_vectors(self) -> np.ndarray:
        return np.concatenate(
            [vectors_of(self.vocab.vectors, self.words[at : at + 4096]) for at in range(0, len(self.words), 4096)]
        )

    @cached_property
    def _directions(self) -> np.ndarray:
        return unit(self.word_vectors())

    def most_similar(self, word: str, *, n: int = 10) -> list[tuple[str, float]]:
        """The nearest words, each with its cosine."""
        norm = normalise(word).strip()
        if len(norm.split()) != 1:
            raise TextError(f"Give one word, not {word!r}.")
        vector = vectors_of(self.vocab.vectors, [norm])[0]
        cosines = self._directions @ unit(vector)
        nearest = np.argsort(-cosines, kind="stable")[: n + 1]
        return [(self.words[row], float(cosines[row])) for row in nearest if self.words[row] != norm][:n]

    def word2vec_lines(self) -> Iterator[str]:
        vectors = self.word_vectors()
        yield f"{len(vectors)} {vectors.shape[1]}"
        numbers = " %.5f" * vectors.shape[1]
        for word, vector in zip(self.words, vectors, strict=True):
            yield word + numbers % tuple(vector.tolist())

    def as_plain_pipeline(self) -> Language:
        """The table in a blank pipeline, which loads without this package."""
        nlp = spacy.blank("he")
        nlp.vocab.vectors.from_bytes(self.vocab.vectors.to_bytes(exclude=["strings"]))
        nlp.vocab.vectors.name = self.vocab.vectors.name
        return nlp

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return weights.pack({"words": self.words}, {})

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        self.words = weights.unpack(bytes_data, self.name)[0]["words"]
        self.__dict__.pop("_directions", None)
        self._choose_norms()
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        weights.write(path, self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(weights.read(path))
