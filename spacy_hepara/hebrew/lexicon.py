"""Hebrew for the encoder and the matcher."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations

from ..lexicon import Lexicon, TypedWord
from . import typed
from .lists import read_list
from .normal import FINALS, is_hebrew
from .numbers import read_numbers

_VOWEL_LETTERS = re.compile("(?<=.)[אוי\"'](?=.)")
_WEAK_LETTERS = re.compile("^(?:הת|[המנת])(?=...)|(?<=...)(?:ות|ית|ימ|ת)$|[אהוי\"']")
_IDLE_IN_A_NAME = re.compile("(?<=י)י|(?<=ו)ו|['\"]")
_HEBREW_LETTER = re.compile("[א-ײ\ufb1d-\ufb4f]")
_RELATION_OF_LIST = {
    "synonyms": "synonym",
    "near_synonyms": "near synonym",
    "antonyms": "antonym",
    "opposites": "antonym",
    # These agree only if the participants change places, which the judge sees.
    "converses": "antonym",
    "alternatives": "alternative",
    "siblings": "sibling",
}
# Long words are mostly borrowed, and their sounds can be spelled either way.
_SOUND_ALIKE = str.maketrans("טק", "תכ")


@cache
def _negators() -> frozenset[str]:
    return frozenset(word for (word,) in read_list("negators"))


class HebrewLexicon(Lexicon):
    language = "Hebrew"
    agent_markers = frozenset(["על ידי", 'ע"י', "בידי", "ב ידי"])

    def can_read(self, text: str) -> bool:
        return bool(_HEBREW_LETTER.search(text)) or not any(map(str.isalpha, text))

    def loose_spelling(self, word: str) -> str:
        loose = _VOWEL_LETTERS.sub("", word.translate(FINALS))
        return loose.translate(_SOUND_ALIKE) if len(loose) > 3 else loose

    def root(self, lemma: str) -> str:
        return _WEAK_LETTERS.sub("", lemma.translate(FINALS)) or lemma

    def is_negator(self, norm: str, lemma: str, dep: str) -> bool:
        # אל is mostly "to", and אי is also "island".
        if norm in ("אל", "אי"):
            return dep in ("advmod", "compound:affix")
        return norm in _negators() or lemma in _negators()

    def is_name(self, norm: str, pos: str) -> bool:
        return pos == "PROPN" or (norm[0].isalpha() and not is_hebrew(norm))

    def numbers(self, norms: Sequence[str], pos: Sequence[str]) -> dict[int, Decimal]:
        return read_numbers(norms, pos, super().numbers(norms, pos))

    def related_words(self) -> Iterator[tuple[str, str, str]]:
        for name, relation in _RELATION_OF_LIST.items():
            for group in read_list(name):
                yield from ((first, second, relation) for first, second in combinations(group, 2))
        for word, *others in read_list("stand_ins"):
            yield from ((word, other, "near synonym") for other in others)
        for acronym, expansion in read_list("acronyms"):
            for word in re.split("[ -]", expansion):
                # The segmenter takes the article off either one.
                for short in {acronym, acronym.removeprefix("ה")}:
                    yield from ((short, long, "abbreviation") for long in {word, word.removeprefix("ה")})

    def skeleton(self, text: str) -> str:
        return typed.skeleton(text)

    def spelling(self, word: str) -> str:
        return typed.spelling(word)

    def may_be_one_name(self, first: str, second: str) -> bool:
        """Short names a vowel letter apart are often two names, as אריאל and אוריאל are."""
        if is_hebrew(first) != is_hebrew(second):
            return True
        short, long = sorted(
            (_IDLE_IN_A_NAME.sub("", name).translate(_SOUND_ALIKE) for name in (first, second)), key=len
        )
        letters = iter(long)
        fuller = (
            len(short) > 5
            and self.loose_spelling(short) == self.loose_spelling(long)
            and all(c in letters for c in short)
        )
        return short == long or fuller or long in (f"ה{short}", f"ו{short}")

    def typed_words(self, text: str) -> list[TypedWord]:
        return typed.typed_words(text)
