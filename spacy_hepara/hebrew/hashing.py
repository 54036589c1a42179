"""Hashes of letter sequences, the same on every platform, for features and word counts."""

from collections.abc import Sequence

import numpy as np

from ..jit import kernel
from .normal import FINALS

_FOLD = FINALS | str.maketrans("123456789", "0" * 9)


def letter_codes(words: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
    """All the words' code points, with final letters and digits folded, and each word's bounds."""
    codes = np.frombuffer("".join(words).translate(_FOLD).encode("utf-32-le"), np.uint32).astype(np.int64)
    return codes, np.cumsum([0, *map(len, words)], dtype=np.int64)


@kernel
def mix(state: int, value: int) -> int:
    state = ((state ^ value) * 1000003 + 12345) & 0xFFFFFFFF
    state = ((state ^ (state >> 15)) * 739982445) & 0xFFFFFFFF
    return state ^ (state >> 13)


@kernel
def extend(state: int, codes: np.ndarray, start: int, end: int) -> int:
    for index in range(start, end):
        state = mix(state, codes[index])
    return state


# These letters build Hebrew's templates; the others nearly always belong to the root.
_TEMPLATE_LETTERS = np.isin(np.arange(0x600), [ord(letter) for letter in "אהוימנת\"'"])


@kernel
def template(state: int, codes: np.ndarray, start: int, end: int) -> int:
    """Hash a word's pattern, so that התלבש and התרגש come out alike."""
    for index in range(start, end):
        code = codes[index]
        if 0x5D0 <= code < 0x600:
            code = code if _TEMPLATE_LETTERS[code] else 1
        elif code >= 97:
            code = 2
        state = mix(state, code)
    return state


@kernel
def _word_hashes(codes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    hashes = np.empty(len(bounds) - 1, np.uint32)
    for word in range(len(hashes)):
        hashes[word] = extend(0, codes, bounds[word], bounds[word + 1])
    return hashes


def word_hashes(words: Sequence[str]) -> np.ndarray:
    return _word_hashes(*letter_codes(words))


SPELLING_FEATURES = 10


@kernel
def describe_spelling(codes: np.ndarray, start: int, end: int, out: np.ndarray) -> None:
    """Fill `out` with hashes of the whole word, its first and last letters, and its template."""
    out[0] = extend(1, codes, start, end)
    for size in range(1, 4):
        out[size] = extend(1 + size, codes, start, min(start + size, end))
        out[3 + size] = extend(4 + size, codes, max(end - size, start), end)
    out[7] = template(8, codes, start, end)
    out[8] = mix(out[4], 9 + min(end - start, 9))
    out[9] = mix(out[1], out[5])


@kernel
def _spelling_features(codes: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    features = np.empty((len(bounds) - 1, SPELLING_FEATURES), np.int64)
    for word in range(len(features)):
        describe_spelling(codes, bounds[word], bounds[word + 1], features[word])
    return features


def spelling_features(words: Sequence[str]) -> np.ndarray:
    return _spelling_features(*letter_codes(words))
