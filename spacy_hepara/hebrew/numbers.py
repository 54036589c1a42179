"""The values of numbers written in words, or in digits and words."""

from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from .lists import read_list

# These count only after a number: alone, מאות is "hundreds", which has no one value.
_PLURAL_SCALES = {"מאות": 100, "אלפים": 1000, "מיליונים": 10**6, "מיליוני": 10**6, "מיליארדים": 10**9}
_DUALS = frozenset(["יומיים", "שבועיים", "חודשיים", "שנתיים", "שעתיים", "פעמיים"])
# Each is also an ordinary word: second, satisfied, century, rejoices.
_AMBIGUOUS = frozenset(["שני", "שבע", "שבעה", "מאה", "שש", "ששה", "ששים", "מחצית", "רבע"])


@cache
def _word_values() -> dict[str, Decimal]:
    return {word: Decimal(value) for value, *words in read_list("numbers") for word in words}


def read_numbers(norms: Sequence[str], pos: Sequence[str], digits: dict[int, Decimal]) -> dict[int, Decimal]:
    """For each word of a number, the value of the whole. `digits` has the values of those written in digits."""
    words = _word_values()
    found: dict[int, Decimal] = {}
    for start, norm in enumerate(norms):
        if norm in _DUALS:
            found[start] = Decimal(2)
        elif start in found:
            continue
        elif norm == "שנים" and _word_at(norms, start + 1 + (_word_at(norms, start + 1) == "-")) == "עשר":
            value, end = _continue_number(norms, start + 1, Decimal(2))
            found.update(dict.fromkeys(range(start, end), value))
        elif start in digits or (norm in words and (norm not in _AMBIGUOUS or pos[start] == "NUM")):
            value, end = _continue_number(norms, start + 1, digits[start] if start in digits else words[norm])
            found.update(dict.fromkeys(range(start, end), value))
    return found


def _word_at(norms: Sequence[str], index: int) -> str:
    return norms[index] if index < len(norms) else ""


def _continue_number(norms: Sequence[str], end: int, first: Decimal) -> tuple[Decimal, int]:
    """Take words for as long as they make one number, as in שלוש מאות עשרים וחמישה אלף."""
    words = _word_values()
    total, group, last, scale = Decimal(0), first, first, Decimal(10**15)
    if first >= 1000 and norms[end - 1] in words:
        total, group, scale = first, Decimal(0), first
    while True:
        joiner = _word_at(norms, end) if _word_at(norms, end) in ("ו", "-") else ""
        word = _word_at(norms, end + bool(joiner))
        value = words.get(word, _PLURAL_SCALES.get(word))
        if value is None:
            return total + group, end
        value = Decimal(value)
        if value == 100 and not joiner and 0 < last < 10:
            group += last * 99
            last *= 100
        elif value >= 1000 and not joiner and group and value < scale:
            total, group, last, scale = total + group * value, Decimal(0), value, value
        elif value < 1 and joiner == "ו" and last >= 1:
            group, last = group + value * (1 if group else min(scale, last)), value
        elif value == 10 and joiner != "ו" and 0 < last < 10:
            group, last = group + 10, Decimal(1)
        elif 0 < value < last and last >= 20 and last % 10 ** len(str(int(value))) == 0 and joiner != "-":
            group, last = group + value, value
        else:
            return total + group, end
        end += 1 + bool(joiner)
