"""Sentences as the input of a `SentenceReader`."""

from collections.abc import Sequence

import numpy as np

from ..hebrew.hashing import spelling_features
from ..models.reader import SentenceBatch
from ..parse import Words
from .lookup import VectorLookup

Sentence = tuple[Words, int, int]


def sentence_batch(
    sentences: Sequence[Sentence], lookup: VectorLookup, conventions: Sequence[int] = ()
) -> SentenceBatch:
    distinct: dict[str, int] = {}
    tokens, starts, ends = [], [], []
    for words, start, end in sentences:
        tokens += [distinct.setdefault(norm, len(distinct)) for norm in words.norms[start:end]]
        starts += words.starts[start:end]
        ends += words.ends[start:end]
    norms = list(distinct)
    rows = np.array(tokens)
    lengths = np.array([end - start for _, start, end in sentences])

    # Only letters glued to letters, and hyphens, say something: other spacing is the typist's whim.
    is_word = np.array([norm[0].isalpha() for norm in norms])[rows]
    is_hyphen = rows == distinct.get("-", -1)
    glued = (np.array(ends[:-1]) == starts[1:]) & ((is_word[:-1] & is_word[1:]) | is_hyphen[:-1] | is_hyphen[1:])
    glued[lengths.cumsum()[:-1] - 1] = False
    cues = 2 * np.append(glued & ~is_hyphen[1:], False) + np.append(False, glued & ~is_hyphen[:-1])
    source = np.repeat(conventions, lengths) if conventions else np.zeros_like(cues)
    return SentenceBatch(lookup(norms), spelling_features(norms), rows, np.stack([cues, 4 + source], 1), lengths)
