"""Normal forms: one spelling for the many ways in which Hebrew is typed."""

import re
import unicodedata
from collections.abc import Callable, Sequence

POINTS = re.compile("[\u0591-\u05bd\u05bf\u05c1\u05c2\u05c4\u05c5\u05c7\ufb1e]")
FINALS = str.maketrans("ךםןףץ", "כמנפצ")

_TYPED_FORMS = {
    **dict.fromkeys("׳‘’‚‛`´′ʼ", "'"),
    **dict.fromkeys("״“”„‟″«»", '"'),
    **dict.fromkeys("־‐‑‒–—―−", "-"),
    "װ": "וו",
    "ױ": "וי",
    "ײ": "יי",
    "\u200b": "",
    "\u034f": "",
    "\ufe0f": "",
}


def _normal_character(character: str) -> str:
    if character in _TYPED_FORMS:
        return _TYPED_FORMS[character]
    category = unicodedata.category(character)
    if category == "Cf" or POINTS.match(character):
        return ""
    if character.isspace():
        return "\n" if character in "\n\x85\u2028\u2029" else " "
    if category in ("Cc", "Cs"):
        return " "
    if category == "Nd":
        return str(unicodedata.digit(character))
    folded = unicodedata.normalize("NFKC", character)
    # Folding would turn 10² into 102, and some lone accents into white space.
    if category == "No" or " " in folded:
        return character
    return character.lower() if folded == character else folded.translate(_CHARACTERS)


class Translation(dict[int, str]):
    """A table for `str.translate` that fills itself."""

    def __init__(self, convert: Callable[[str], str]) -> None:
        self.convert = convert

    def __missing__(self, code: int) -> str:
        self[code] = self.convert(chr(code))
        return self[code]


_CHARACTERS = Translation(_normal_character)


def normalise(text: str) -> str:
    """Drop points and direction marks; fold quotes, dashes, ligatures, presentation forms and case."""
    return text.translate(_CHARACTERS).replace("''", '"')


def normalise_with_offsets(text: str) -> tuple[str, Sequence[int]]:
    """The normal form, and for each of its boundaries the offset in `text`.

    A dropped character stays with the letter before it or, after white space, with the one after it.
    """
    normal = normalise(text)
    if normal == text:
        return normal, range(len(text) + 1)
    offsets: list[int] = []
    previous, start = " ", 0
    for index, character in enumerate(text):
        for folded in _CHARACTERS[ord(character)]:
            if folded == previous == "'":
                previous = '"'
                continue
            offsets.append(start if previous.isspace() else index)
            previous, start = folded, index + 1
    return normal, [*offsets, len(text)]


def is_hebrew(norm: str) -> bool:
    return "א" <= norm[:1] <= "ת"
