"""What can be said about each pair of leaves, one from either text, before any weights are applied."""

import numpy as np

from ..jit import bisect, kernel
from ..lexicon import WORD_RELATIONS, Lexicon, relation_bits
from ..trees import leaves as leaf

_SAME_KEYS = (leaf.NORM, leaf.LEMMA, leaf.LOOSE, leaf.LOOSE_LEMMA, leaf.ROOT)
_SAME_GRAMMAR = (leaf.POS, leaf.TENSE, leaf.AGREEMENT, leaf.DEP, leaf.ROLE, leaf.MARKER)
_COMPARED_FLAGS = (
    leaf.NEGATOR,
    leaf.NAME,
    leaf.FUNCTION,
    leaf.PASSIVE,
    leaf.NUMBER,
    leaf.NEGATED,
    leaf.BEFORE_GOVERNOR,
)
# Each relation counts twice: between the words themselves, and between words of their roots.
_RELATION_COUNT = 2 * len(WORD_RELATIONS)
_WORD_BITS = relation_bits(*WORD_RELATIONS)
_ARTICLE = leaf.key("DET")

LIKENESS, COSINE, SAME_KEY = 0, 1, 2
RELATED = SAME_KEY + len(_SAME_KEYS)
_OWN = RELATED + _RELATION_COUNT + len(_SAME_GRAMMAR) + 2 * len(_COMPARED_FLAGS) + 8
_SLOTS = 4
FEATURES = _OWN + 11 + _SLOTS


def relation_table(lexicon: Lexicon) -> dict[str, np.ndarray]:
    """Sorted keys of pairs of words and of roots, and a bit for each relation that holds between the two."""
    bits: dict[int, int] = {}
    for first, second, relation in lexicon.related_words():
        bit = relation_bits(relation)
        for words, flag in (
            ((first, second), bit),
            ((lexicon.root(first), lexicon.root(second)), bit << len(WORD_RELATIONS)),
        ):
            low, high = sorted(map(leaf.key, words))
            if low != high:
                bits[(low << 31) ^ high] = bits.get((low << 31) ^ high, 0) | flag
    keys = sorted(bits)
    return {"pairs": np.array(keys, np.int64), "relations": np.array([bits[pair] for pair in keys], np.uint16)}


@kernel
def _look_up(first: int, second: int, pairs: np.ndarray, relations: np.ndarray) -> int:
    pair = (min(first, second) << 31) ^ max(first, second)
    place = bisect(pairs, pair, 0, len(pairs))
    return relations[place] if place >= 0 else 0


@kernel
def relations_between(a: np.ndarray, b: np.ndarray, pairs: np.ndarray, relations: np.ndarray) -> int:
    """The bits for two leaves, each by its norm or its lemma, and above those the bits for their roots."""
    found = 0
    for a_column in range(1 + (a[leaf.NORM] != a[leaf.LEMMA])):
        for b_column in range(1 + (b[leaf.NORM] != b[leaf.LEMMA])):
            found |= _look_up(a[a_column], b[b_column], pairs, relations) & _WORD_BITS
    return found | (_look_up(a[leaf.ROOT], b[leaf.ROOT], pairs, relations) & ~_WORD_BITS)


@kernel
def _count_bits(bits: int) -> int:
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count


@kernel
def _describe_pair(a: np.ndarray, b: np.ndarray, cosine: float, related: int, out: np.ndarray) -> None:
    out[COSINE] = cosine
    at = SAME_KEY
    for column in _SAME_KEYS:
        out[at] = a[column] == b[column]
        at += 1
    for bit in range(_RELATION_COUNT):
        out[at] = (related >> bit) & 1
        at += 1
    for column in _SAME_GRAMMAR:
        out[at] = a[column] == b[column]
        at += 1
    for flag in _COMPARED_FLAGS:
        out[at] = (a[leaf.FLAGS] & b[leaf.FLAGS] & flag) != 0
        out[at + 1] = ((a[leaf.FLAGS] ^ b[leaf.FLAGS]) & flag) != 0
        at += 2
    letters = 2 * _count_bits(a[leaf.GRAMS] & b[leaf.GRAMS]) / (_count_bits(a[leaf.GRAMS]) + _count_bits(b[leaf.GRAMS]))
    numbers = a[leaf.VALUE] != 0 and b[leaf.VALUE] != 0
    equal = numbers and a[leaf.VALUE] == b[leaf.VALUE]
    near = abs(a[leaf.MAGNITUDE] - b[leaf.MAGNITUDE]) < 100 and a[leaf.PRECISION] != b[leaf.PRECISION]
    out[at], out[at + 1], out[at + 2], out[at + 3] = letters, equal, numbers and not equal, numbers and near
    out[at + 4] = a[leaf.ROLE] + b[leaf.ROLE] == leaf.AGENT + leaf.PATIENT and a[leaf.ROLE] * b[leaf.ROLE] != 0
    out[at + 5] = min(a[leaf.LENGTH], b[leaf.LENGTH], 6) / 6
    out[at + 6] = max(cosine - 0.5, 0.0) * 2
    out[at + 7] = letters * letters
    if equal or a[leaf.NORM] == b[leaf.NORM] or a[leaf.LEMMA] == b[leaf.LEMMA]:
        out[LIKENESS] = 1.0
    else:
        out[LIKENESS] = 0.9 * max(cosine, letters * letters, 0.8 if related & _WORD_BITS else 0.0)


@kernel
def _describe_context(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    """How alike the surroundings of two leaves are, and whether either has a better partner."""
    a_best, b_best = np.zeros(len(a)), np.zeros(len(b))
    a_mass, b_mass = np.zeros(len(a)), np.zeros(len(b))
    for i in range(len(a)):
        for j in range(len(b)):
            likeness = out[i, j, LIKENESS]
            a_best[i], b_best[j] = max(a_best[i], likeness), max(b_best[j], likeness)
            a_mass[i], b_mass[j] = a_mass[i] + (likeness == 1), b_mass[j] + (likeness == 1)
    for i in range(len(a)):
        for j in range(len(b)):
            own, context = out[i, j, LIKENESS], out[i, j, _OWN:]
            for slot, step in enumerate((-2, -1, 1, 2)):
                inside_a, inside_b = 0 <= i + step < len(a), 0 <= j + step < len(b)
                context[slot] = (
                    out[i + step, j + step, LIKENESS] if inside_a and inside_b else 0.5 * (inside_a == inside_b)
                )
            a_head, b_head = i + a[i, leaf.HEAD], j + b[j, leaf.HEAD]
            if a_head != i and b_head != j:
                context[4] = out[a_head, b_head, LIKENESS]
                if not (a[i, leaf.FLAGS] | b[j, leaf.FLAGS]) & leaf.FUNCTION:
                    out[a_head, b_head, _OWN + 5] = max(out[a_head, b_head, _OWN + 5], own)
            context[6] = out[i + a[i, leaf.GOVERNOR], j + b[j, leaf.GOVERNOR], LIKENESS]
            context[7], context[8] = max(a_best[i], b_best[j]) - own, min(a_best[i], b_best[j]) - own
            context[9] = (own == 1) * min(max(a_mass[i], b_mass[j]) - 1, 2) / 2
            context[10] = abs((i + 0.5) / len(a) - (j + 0.5) / len(b))


@kernel
def _slots(leaves: np.ndarray) -> np.ndarray:
    """Four ways to say which place a word fills: its preposition, its role, its head, and the word before it."""
    slots = np.zeros((len(leaves), _SLOTS), np.int64)
    for index in range(len(leaves)):
        row, before = leaves[index], index - 1
        while before >= 0 and leaves[before, leaf.POS] == _ARTICLE:
            before -= 1
        slots[index, 0], slots[index, 1] = row[leaf.MARKER], row[leaf.ROLE]
        slots[index, 2] = leaves[index + row[leaf.GOVERNOR], leaf.LEMMA] + row[leaf.MARKER]
        slots[index, 3] = leaves[before, leaf.LEMMA] if before >= 0 else 0
    return slots


@kernel
def _describe_exchanges(a: np.ndarray, b: np.ndarray, out: np.ndarray) -> None:
    """Whether two words that both texts have took each other's places, as in "from X to Y" and "from Y to X"."""
    a_slots, b_slots = _slots(a), _slots(b)
    shared = [(0, 0)][:0]  # Numba infers the type from an example
    for i in range(len(a)):
        for j in range(len(b)):
            is_content = not (a[i, leaf.FLAGS] | b[j, leaf.FLAGS]) & leaf.FUNCTION
            if is_content and out[i, j, LIKENESS] > 0.7 and len(shared) < len(a) + len(b):
                shared.append((i, j))
    for i, j in shared:
        for k, m in shared:
            for slot in range(_SLOTS if i != k and j != m else 0):
                ours, theirs = a_slots[i, slot], b_slots[j, slot]
                if ours != theirs and ours == b_slots[m, slot] and theirs == a_slots[k, slot]:
                    out[i, j, FEATURES - _SLOTS + slot] = 1.0


@kernel
def pair_features(
    leaves: np.ndarray, lengths: np.ndarray, cosines: np.ndarray, pairs: np.ndarray, relations: np.ndarray
) -> np.ndarray:
    """Texts 2k and 2k + 1 of the padded `leaves` are pair k. The features are symmetric."""
    out = np.zeros((*cosines.shape, FEATURES), np.float32)
    for pair in range(len(out)):
        a, b = leaves[2 * pair, : lengths[2 * pair]], leaves[2 * pair + 1, : lengths[2 * pair + 1]]
        for i in range(len(a)):
            for j in range(len(b)):
                related = 0
                if a[i, leaf.LENGTH] > 1 and b[j, leaf.LENGTH] > 1:
                    related = relations_between(a[i], b[j], pairs, relations)
                _describe_pair(a[i], b[j], cosines[pair, i, j], related, out[pair, i, j])
        _describe_context(a, b, out[pair])
        _describe_exchanges(a, b, out[pair])
    return out
