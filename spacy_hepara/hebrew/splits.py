"""The ways in which a word could split into prefixes, a stem and a suffix, and the evidence for each."""

from collections.abc import Mapping, Sequence
from itertools import accumulate, product
from typing import NamedTuple

import numpy as np

from ..jit import bisect, kernel
from .hashing import SPELLING_FEATURES, describe_spelling, extend, letter_codes, mix, word_hashes

_PREPOSITIONS = ["", "ב", "כ", "ל", "מ", "מ ל", "מ ב", "כ ב", "כ ל", "כ מ", "ב כ", "ל כ", "מ כ", "ל מ", "כ כ"]
PREFIXES = sorted(
    {
        tuple(" ".join(slots).split())
        for slots in product(["", "ו"], ["", "ש", "כש", "לכש", "ש כש", "מש", "ה"], _PREPOSITIONS, ["", "ה", "ש"])
    }
)
SUFFIXES = [
    "",
    *[
        "י",
        "ך",
        "ו",
        "ה",
        "ם",
        "ן",
        "נו",
        "כם",
        "כן",
        "הם",
        "הן",
        "ני",
        "הו",
        "יו",
        "יה",
        "יך",
        "ינו",
        "יכם",
        "יכן",
        "יהם",
        "יהן",
        "יי",
    ],
]

# How often raw text has a stem with other affixes tells whether it is a word, and of what kind.
# Each probe is (letters before, letters to cut from the stem's end, letters after).
_PROBES = [
    *[(before, 0, "") for before in ["", *["ה", "ו", "ב", "ל", "מ", "ש", "כ", "וה", "שה", "מה", "כש"]]],
    *[("", 0, after) for after in ["ים", "ות", "ה", "י", "ו", "ת", "ית", "ם", "נו"]],
    *[(before, 1, after) for before in ("", "ה") for after in ("", "ה", "ים", "ות")],
    *[(before, 2, after) for before in ("", "ה") for after in ("", "ה")],
]
_WHOLE_WORD_PROBES = 7
COUNT_FEATURES = len(_PROBES) + 2 * _WHOLE_WORD_PROBES
HASH_FEATURES = SPELLING_FEATURES + 7
# The columns of `Splits.hashes` that name the very stem.
IDENTITY_FEATURES = [0, HASH_FEATURES - 4, HASH_FEATURES - 3]

_PREFIX_CUTS = [tuple(accumulate(map(len, pieces))) for pieces in PREFIXES]
_PREFIX_CODES = letter_codes(["".join(pieces) for pieces in PREFIXES])
_SUFFIX_CODES = letter_codes(SUFFIXES)
_PROBE_CODES = letter_codes([letters for before, _, after in _PROBES for letters in (before, after)])
_PROBE_CUTS = np.array([cut for _, cut, _ in _PROBES], np.int64)


class WordCounts(NamedTuple):
    """Log counts of the words of raw text, sorted by hash."""

    hashes: np.ndarray
    levels: np.ndarray

    @classmethod
    def from_counts(cls, counts: Mapping[str, int]) -> "WordCounts":
        hashes, slots = np.unique(word_hashes(list(counts)), return_inverse=True)
        totals = np.bincount(slots, weights=list(counts.values()), minlength=len(hashes))
        return cls(hashes, np.round(8 * np.log2(1 + totals)).astype(np.uint8))


class Splits(NamedTuple):
    """Rows `bounds[w]` to `bounds[w + 1]` are the candidates of word `w`; the first leaves it whole."""

    bounds: np.ndarray
    affixes: np.ndarray
    hashes: np.ndarray
    counts: np.ndarray


def candidate_splits(words: Sequence[str], counts: WordCounts) -> Splits:
    codes, bounds = letter_codes(words)
    rows, affixes = _enumerate(codes, bounds, _PREFIX_CODES, _SUFFIX_CODES)
    evidence = _describe(codes, bounds, rows, affixes, _PROBE_CODES, _PROBE_CUTS, *counts)
    return Splits(rows, affixes[:, :2], *evidence)


def cuts_of(prefix: int, suffix: int, length: int) -> tuple[int, ...]:
    """The offsets at which a candidate cuts a word of this length."""
    cuts = _PREFIX_CUTS[prefix]
    return (*cuts, length - len(SUFFIXES[suffix])) if suffix else cuts


@kernel
def _has_affix(codes: np.ndarray, at: int, affixes: tuple[np.ndarray, np.ndarray], affix: int) -> bool:
    letters, bounds = affixes
    for index in range(bounds[affix], bounds[affix + 1]):  # noqa: SIM110 (Numba has no generators)
        if codes[at + index - bounds[affix]] != letters[index]:
            return False
    return True


@kernel
def _enumerate(
    codes: np.ndarray,
    bounds: np.ndarray,
    prefixes: tuple[np.ndarray, np.ndarray],
    suffixes: tuple[np.ndarray, np.ndarray],
) -> tuple[np.ndarray, np.ndarray]:
    rows = np.zeros(len(bounds), np.int64)
    found = []
    for word in range(len(bounds) - 1):
        start, end = bounds[word], bounds[word + 1]
        for prefix in range(len(prefixes[1]) - 1):
            stem_start = start + prefixes[1][prefix + 1] - prefixes[1][prefix]
            if stem_start >= end or not _has_affix(codes, start, prefixes, prefix):
                continue
            if prefix and not 0x5D0 <= codes[stem_start] <= 0x5EA:
                continue
            for suffix in range(len(suffixes[1]) - 1):
                stem_end = end - suffixes[1][suffix + 1] + suffixes[1][suffix]
                if stem_end > stem_start and _has_affix(codes, stem_end, suffixes, suffix):
                    found.append((prefix, suffix, stem_start, stem_end))
        rows[word + 1] = len(found)
    affixes = np.empty((len(found), 4), np.int64)
    for row in range(len(found)):
        affixes[row, 0], affixes[row, 1], affixes[row, 2], affixes[row, 3] = found[row]
    return rows, affixes


@kernel
def _probe(
    codes: np.ndarray,
    start: int,
    end: int,
    probes: tuple[np.ndarray, np.ndarray],
    probe: int,
    known: np.ndarray,
    levels: np.ndarray,
) -> float:
    if end <= start:
        return 0.0
    letters, bounds = probes
    key = extend(extend(0, letters, bounds[2 * probe], bounds[2 * probe + 1]), codes, start, end)
    key = extend(key, letters, bounds[2 * probe + 1], bounds[2 * probe + 2])
    # Hashes are spread evenly, so the key lies close to its proportional place.
    low, high = 0, len(known)
    guess = (key * len(known)) >> 32
    if guess >= 512 and known[guess - 512] < key:
        low = guess - 512
    if guess + 512 < high and known[guess + 512] >= key:
        high = guess + 512
    place = bisect(known, key, low, high)
    return levels[place] / 64 if place >= 0 else 0.0


@kernel
def _describe(
    codes: np.ndarray,
    bounds: np.ndarray,
    rows: np.ndarray,
    affixes: np.ndarray,
    probes: tuple[np.ndarray, np.ndarray],
    probe_cuts: np.ndarray,
    known: np.ndarray,
    levels: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    hashes = np.empty((len(affixes), HASH_FEATURES), np.int64)
    counts = np.empty((len(affixes), COUNT_FEATURES), np.float32)
    for word in range(len(bounds) - 1):
        start, end = bounds[word], bounds[word + 1]
        for row in range(rows[word], rows[word + 1]):
            prefix, suffix = affixes[row, 0], affixes[row, 1]
            stem_start, stem_end = affixes[row, 2], affixes[row, 3]
            out = hashes[row]
            describe_spelling(codes, stem_start, stem_end, out)
            out[-1] = mix(20, prefix)
            out[-2] = mix(21, suffix)
            out[-3] = mix(mix(out[0], prefix), suffix)
            out[-4] = mix(out[0], 1000 + suffix)
            out[-5] = mix(out[1], 2000 + prefix)
            out[-6] = mix(out[4], 3000 + suffix)
            out[-7] = mix(out[7], 4000 + prefix)
            for probe in range(len(probe_cuts)):
                last = stem_end - probe_cuts[probe]
                counts[row, probe] = _probe(codes, stem_start, last, probes, probe, known, levels)
            for probe in range(_WHOLE_WORD_PROBES):
                column = len(probe_cuts) + 2 * probe
                counts[row, column] = _probe(codes, start, end, probes, probe, known, levels)
                counts[row, column + 1] = _probe(codes, stem_start, end, probes, probe, known, levels)
    return hashes, counts
