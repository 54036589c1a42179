"""Hebrew for the encoder and the matcher."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from itertools import combinations

from ..lexicon import Lexicon, TypedWord
from .lists import read_list
from .normal import FINALS, POINTS, is_hebrew, normalise
from .numbers import read_numbers
from .pointed import full_spelling
from .surface import Surface

_VOWEL_LETTERS = re.compile("(?<=.)[אוי\"'](?=.)")
_WEAK_LETTERS = re.compile("^(?:הת|[המנת])(?=...)|(?<=...)(?:ות|ית|ימ|ת)$|[אהוי\"']")
_HEBREW_LETTER = re.compile("[א-ײ\ufb1d-\ufb4f]")
_NOT_SKELETON = re.compile(r"[\W_וי]")
# Marks whose presence is a matter of typing. A comma, a colon or a question mark can change the sense.
_IDLE_MARKS = frozenset(["-", "--", '"', "'", ".", "!"])
_RELATION_OF_LIST = {
    "synonyms": "synonym",
    "near_synonyms": "near synonym",
    "antonyms": "antonym",
    "opposites": "antonym",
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
        for acronym, expansion in read_list("acronyms"):
            for word in re.split("[ -]", expansion):
                # The segmenter takes the article off either one.
                for short in {acronym, acronym.removeprefix("ה")}:
                    yield from ((short, long, "abbreviation") for long in {word, word.removeprefix("ה")})

    def skeleton(self, text: str) -> str:
        return _NOT_SKELETON.sub("", unicodedata.normalize("NFD", normalise(text)))

    def typed_words(self, text: str) -> list[TypedWord]:
        words = Surface(text).words({})
        typed = []
        for start, end, norm in zip(words.starts, words.ends, words.norms, strict=True):
            if norm not in _IDLE_MARKS:
                form = unicodedata.normalize("NFD", text[start:end])
                spellings = {
                    unicodedata.normalize("NFC", norm),
                    *([full_spelling(form)] if POINTS.search(form) else []),
                }
                typed.append(TypedWord(start, end, frozenset(spellings)))
        return typed
