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
    """A word, or a mark that bears on meaning. A label is a number, a code or the like, which has no synonyms."""

    start: int
    end: int
    letters: str
    # The spelling that the word's vowel points call for, if it has any.
    pointed: str | None = None
    is_label: bool = False

    def is_like(self, other: "TypedWord") -> bool:
        if self.pointed and other.pointed:
            return self.pointed == other.pointed
        return other.letters in (self.letters, self.pointed) or self.letters == other.pointed

    def contradicts(self, other: "TypedWord") -> bool:
        """For words that are not alike: whether they surely differ in meaning."""
        if self.is_label and other.is_label:
            return self.letters[-1].isdigit() == other.letters[-1].isdigit() or self.letters[0] == other.letters[0]
        return self.letters.strip("-") == other.letters.strip("-")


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

    def spelling(self, word: str) -> str:
        return word.lower()

    def may_be_one_name(self, first: str, second: str) -> bool:
        return first == second

    def typed_words(self, text: str) -> list[TypedWord]:
        return [TypedWord(*word.span(), word[0].lower()) for word in re.finditer(r"\w+|\S", text)]
