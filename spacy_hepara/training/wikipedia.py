"""Plain paragraphs from a Wikipedia dump."""

import bz2
import re
from collections.abc import Iterator
from typing import IO
from xml.etree.ElementTree import iterparse

import mwparserfromhell

_NOT_PROSE = re.compile(r"<ref[^>]*/>|<ref.*?</ref>|^\{\|.*?^\|\}|^\[\[[^\]|]*:[^\n]*", re.DOTALL | re.MULTILINE)
_FEWEST_WORDS = 6


def paragraphs(dump: IO[bytes], most_words: int) -> Iterator[str]:
    """Reads no further into the dump than it needs to."""
    for _, element in iterparse(bz2.BZ2File(dump)):
        if not element.tag.endswith("}page"):
            continue
        if element.findtext("{*}ns") == "0" and element.find("{*}redirect") is None:
            source = _NOT_PROSE.sub("", element.findtext("{*}revision/{*}text") or "")
            for words in map(str.split, mwparserfromhell.parse(source).strip_code().splitlines()):
                if len(words) >= _FEWEST_WORDS:
                    yield " ".join(words)
                    most_words -= len(words)
            if most_words <= 0:
                return
        element.clear()
