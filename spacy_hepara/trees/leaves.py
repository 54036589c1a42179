"""The leaves of a parse, and a row of integers for each that says all that the matcher asks about it."""

import math
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np

from ..lexicon import Lexicon
from ..parse import Parse

# Columns. Most hold hashes; HEAD and GOVERNOR hold the distance to another leaf.
NORM, LEMMA, LOOSE, LOOSE_LEMMA, ROOT, GRAMS, POS, TENSE, AGREEMENT, LENGTH, FLAGS = range(11)
DEP, ROLE, MARKER, BEFORE, AFTER, HEAD, GOVERNOR, VALUE, MAGNITUDE, PRECISION = range(11, 21)
COLUMNS = 21

FLAG_COUNT = 13
(
    NEGATOR,
    NAME,
    FUNCTION,
    PASSIVE,
    DIGITS,
    NUMBER,
    NEGATED,
    GLUED,
    QUOTED,
    BEFORE_COLON,
    QUESTION,
    OPENS_SENTENCE,
    BEFORE_GOVERNOR,
) = (1 << bit for bit in range(FLAG_COUNT))

OTHER, AGENT, PATIENT, OBLIQUE, PREDICATE = range(5)

_FUNCTION_POS = frozenset(["ADP", "DET", "CCONJ", "SCONJ", "AUX", "PRON", "PART"])
# These are parts of their head's phrase, and play whatever role it plays.
_INHERITING = frozenset(["flat", "compound", "amod", "det", "nummod", "appos", "case", "fixed", "conj", "cc"])
_MEANINGFUL_PUNCTUATION = frozenset("%‰#&@")


class Leaves(NamedTuple):
    """The words of a parse without its punctuation."""

    words: list[int]
    heads: list[int]
    sentences: list[range]


def key(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


@lru_cache(maxsize=4096)
def is_punctuation(norm: str) -> bool:
    return norm not in _MEANINGFUL_PUNCTUATION and all(unicodedata.category(c)[0] in "PZ" for c in norm)


def find_leaves(parse: Parse) -> Leaves:
    """A word whose head is punctuation hangs on the next head up; with none in its sentence, it is a root."""
    norms = parse.words.norms
    leaves = Leaves([], [], [])
    for start, end in parse.words.sentences():
        words = [word for word in range(start, end) if norms[word][0].isalnum() or not is_punctuation(norms[word])]
        places = {word: len(leaves.words) + index for index, word in enumerate(words)}
        for word in words:
            head = parse.heads[word]
            while head not in places and parse.heads[head] != head and start <= head < end:
                head = parse.heads[head]
            leaves.heads.append(places.get(head, places[word]))
        if words:
            leaves.sentences.append(range(len(leaves.words), len(leaves.words) + len(words)))
            leaves.words.extend(words)
    return leaves


def describe_leaves(parse: Parse, leaves: Leaves, lexicon: Lexicon) -> np.ndarray:
    words, norms = parse.words, parse.words.norms
    rows = [
        [*_describe_word(lexicon, norms[w], parse.lemmas[w], parse.pos[w], parse.morphs[w], parse.deps[w])]
        for w in leaves.words
    ]
    _add_roles(parse, leaves, rows, lexicon)
    _add_punctuation(parse, leaves, rows)
    numbers = lexicon.numbers(norms, parse.pos)
    for row, word in zip(rows, leaves.words, strict=True):
        if word in numbers:
            row[VALUE:] = _describe_number(numbers[word])
        elif row[FLAGS] & DIGITS:  # a date, a time, an id
            row[VALUE] = row[NORM]
        if row[VALUE]:
            row[FLAGS] = (row[FLAGS] | NUMBER) & ~FUNCTION
        if word and words.starts[word] == words.ends[word - 1] and not is_punctuation(norms[word - 1]):
            row[FLAGS] |= GLUED
    return np.fromiter(chain.from_iterable(rows), np.int64, len(rows) * COLUMNS).reshape(-1, COLUMNS)


@lru_cache(maxsize=50_000)
def _describe_word(lexicon: Lexicon, norm: str, lemma: str, pos: str, morph: str, dep: str) -> Sequence[int]:
    lemma = lemma.lower() if lemma and norm[0].isalpha() else norm
    tense, agreement, is_passive = _describe_morphology(morph)
    loose = lexicon.loose_spelling(norm)
    negator = lexicon.is_negator(norm, lemma, dep)
    padded = f"<{loose[:30]}>"
    row = [0] * COLUMNS
    row[:GRAMS] = map(key, (norm, lemma, loose, lexicon.loose_spelling(lemma), lexicon.root(lemma)))
    row[GRAMS] = sum({1 << key(padded[at : at + 2]) % 63 for at in range(len(padded) - 1)})
    row[POS], row[DEP], row[LENGTH] = key(pos), key(dep), len(norm)
    row[TENSE], row[AGREEMENT] = tense, agreement
    row[FLAGS] = (
        NEGATOR * negator
        | NAME * lexicon.is_name(norm, pos)
        | FUNCTION * (pos in _FUNCTION_POS and not negator)
        | PASSIVE * is_passive
        | DIGITS * any(map(str.isdigit, norm))
    )
    return tuple(row)


@lru_cache(maxsize=4096)
def _describe_morphology(morph: str) -> tuple[int, int, bool]:
    features = dict(feature.split("=", 1) for feature in morph.split("|") if feature)
    tense = key(f"{features.get('Tense')} {features.get('VerbForm') == 'Inf'}")
    return tense, key(f"{features.get('Gender')} {features.get('Number')}"), features.get("Voice") in ("Pass", "Mid")


def _describe_number(value: Decimal) -> tuple[int, int, int]:
    normal = value.normalize()
    return key(f"={normal}"), round(1000 * math.log(1e-9 + abs(float(value)))), len(normal.as_tuple().digits)


def _add_roles(parse: Parse, leaves: Leaves, rows: list[list[int]], lexicon: Lexicon) -> None:
    """Give each leaf the role of its phrase, seen through voice, and the word that governs that phrase."""
    heads = leaves.heads
    deps = [parse.deps[word] for word in leaves.words]
    markers = [""] * len(rows)
    for leaf, (word, head, dep) in enumerate(zip(leaves.words, heads, deps, strict=True)):
        marked = heads[head] if dep == "fixed" and deps[head] == "case" else head
        if dep == "case" or marked != head:
            markers[marked] = f"{markers[marked]} {parse.words.norms[word]}".lstrip()
        if rows[leaf][FLAGS] & NEGATOR:
            rows[head][FLAGS] |= NEGATED
    for leaf, row in enumerate(rows):
        top = leaf
        while deps[top].partition(":")[0] in _INHERITING and heads[top] != top and not markers[top]:
            top = heads[top]
        governor = heads[top]
        row[HEAD], row[GOVERNOR], row[MARKER] = heads[leaf] - leaf, governor - leaf, key(markers[top])
        row[FLAGS] |= BEFORE_GOVERNOR * (top < governor)
        if markers[top] in lexicon.agent_markers:
            row[ROLE] = AGENT
        elif deps[top].startswith("nsubj"):
            row[ROLE] = PATIENT if "pass" in deps[top] or rows[governor][FLAGS] & PASSIVE else AGENT
        elif deps[top] in ("obj", "dobj"):
            row[ROLE] = PATIENT
        else:
            row[ROLE] = PREDICATE if governor == top else OBLIQUE if markers[top] else OTHER


def _add_punctuation(parse: Parse, leaves: Leaves, rows: list[list[int]]) -> None:
    """Punctuation is no leaf, but tells a kicker, a quotation or a question from a statement."""
    norms = parse.words.norms
    words = [-1, *leaves.words, len(norms)]
    gaps = ["".join(norms[words[at] + 1 : words[at + 1]]) for at in range(len(words) - 1)]
    gaps[-1] = gaps[-1].replace(".", "")
    hashed = [key(gap[:2]) if gap else 0 for gap in gaps]
    quoted = False
    for leaf, row in enumerate(rows):
        quoted ^= gaps[leaf].count('"') % 2 == 1
        row[BEFORE], row[AFTER] = hashed[leaf], hashed[leaf + 1]
        row[FLAGS] |= QUOTED * quoted
    for sentence in leaves.sentences:
        rows[sentence.start][FLAGS] |= OPENS_SENTENCE
        ahead = 0
        for leaf in reversed(sentence):
            if gap := gaps[leaf + 1]:
                ahead = BEFORE_COLON if ":" in gap else QUESTION if "?" in gap else ahead
            rows[leaf][FLAGS] |= ahead
