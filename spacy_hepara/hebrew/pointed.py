"""From pointed spelling, which leaves vowel letters out, to the full spelling of everyday text."""

import re
import unicodedata

from .normal import normalise

_SHVA, _HIRIQ, _HOLAM, _KUBUTZ, _DAGESH = "\u05b0", "\u05b4", "\u05b9", "\u05bb", "\u05bc"
_LETTER_WITH_POINTS = re.compile("([^\u0591-\u05c7])([\u0591-\u05bd\u05bf-\u05c7]*)")


def full_spelling(word: str) -> str:
    """שֻׁלְחָן gives שולחן and מִטָּה gives מיטה. These are the main rules, so some words come out wrong."""
    letters = _LETTER_WITH_POINTS.findall(unicodedata.normalize("NFD", word))
    spelled = []
    for index, (letter, points) in enumerate(letters):
        following, following_points = letters[index + 1] if index + 1 < len(letters) else ("", "")
        spelled.append(letter)
        is_consonant = bool(points) and _HOLAM not in points and points != _DAGESH
        if letter == "ו" and is_consonant and index and following:
            spelled.append("ו")
        if _KUBUTZ in points or (_HOLAM in points and letter != "ו" and following not in "ואה"):
            spelled.append("ו")
        elif _HIRIQ in points and letter != "י" and following not in "י" and _SHVA not in following_points:
            spelled.append("י")
    return normalise("".join(spelled))
