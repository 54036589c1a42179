"""What the encoder and the matcher need to know of a language. This base class knows none in particular."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

WORD_RELATIONS = ("synonym", "antonym", "alternative", "abbreviation", "near synonym", "sibling")

_PLAIN_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,2}(?:,\d{3}){1,6}|[1-9]\d{0,20})(?:\.\d{1,6})?")


def relation_bits(*names: str) -> int:
    return sum(1 << WORD_RELATIONS.index(name) for name in names)


class TypedWord(NamedTuple):
    """A word, or a mark that bears on meaning, with every spelling that counts as the same typed otherwise."""

    start: int
    end: int
    spellings: frozenset[str]


class Lexicon:
    language = "its language"
    agent_markers: frozenset[str] = frozenset()

    def can_read(self, text: str) -> bool:
        return True

    def loose_spelling(self, word: str) -> str:
        """A key that spelling variants share."""
        return word

    def root(self, lemma: str) -> str:
        """A key that words of one family tend to share."""
        return lemma[:4]

    def is_negator(self, norm: str, lemma: str, dep: str) -> bool:
        return dep == "neg"

    def is_name(self, norm: str, pos: str) -> bool:
        return pos == "PROPN"

    def numbers(self, norms: Sequence[str], pos: Sequence[str]) -> dict[int, Decimal]:
        """For each word that is part of a number, the value of the whole number."""
        return {
            index: Decimal(norm.replace(",", ""))
            for index, norm in enumerate(norms)
            if norm[-1].isdigit() and _PLAIN_NUMBER.fullmatch(norm)
        }

    def related_words(self) -> Iterator[tuple[str, str, str]]:
        """Two words and one of WORD_RELATIONS."""
        return iter(())

    def skeleton(self, text: str) -> str:
        """A cheap key that texts share if they differ only in how they are typed."""
        return "".join(text.lower().split())

    def typed_words(self, text: str) -> list[TypedWord]:
        return [TypedWord(*word.span(), frozenset([word[0].lower()])) for word in re.finditer(r"\w+|\S", text)]
