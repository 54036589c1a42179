"""A sentence-embedding model's vectors for single words."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sentence_transformers import SentenceTransformer

from ...hebrew.lists import read_list
from ...progress import progress
from .corpus import Counts
from .relations import wordnet_synsets
from .table import WordTable

_WORDS_BETWEEN_SAVES = 2048
_COMMONEST = 38_000


def words_to_teach(folder: Path, lexical: Path, size: float) -> list[str]:
    counts = Counts.load(folder).words
    groups = [*read_list("synonyms"), *read_list("antonyms"), *wordnet_synsets(lexical, counts)]
    listed = [word for group in groups for word in group]
    common = list(counts)[: round(size * _COMMONEST)]
    return list(dict.fromkeys([*common, *listed[: round(size * len(listed))]]))


def embed_words(words: Sequence[str], teacher: str, cache: Path) -> WordTable:
    """This is the slowest step of all, so words that `cache` holds are not embedded again."""
    known = dict(zip(*WordTable.load(cache), strict=True)) if cache.exists() else {}
    if missing := [word for word in words if word not in known]:
        model = SentenceTransformer(teacher)
        # Words of one length in pieces need no padding.
        missing.sort(key=lambda word: len(model.tokenizer.tokenize(word)))
        for start in progress(range(0, len(missing), _WORDS_BETWEEN_SAVES), "Asking the teacher", " batches"):
            batch = missing[start : start + _WORDS_BETWEEN_SAVES]
            known.update(zip(batch, model.encode(batch, batch_size=128).astype(np.float16), strict=True))
            WordTable(list(known), np.stack(list(known.values()))).save(cache)
    return WordTable(list(words), np.stack([known[word] for word in words]).astype(np.float32))
