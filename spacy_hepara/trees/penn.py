"""Constituency trees as labelled ranges of words, and their Penn bracket form."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ..errors import FileError

_ESCAPES = {"(": "-LRB-", ")": "-RRB-"}
_TOP = "TOP"


class PhraseTree(NamedTuple):
    """`phrases` hold a label, a first word and the word past the last; a phrase comes before those inside it."""

    words: list[str]
    tags: list[str]
    phrases: list[tuple[str, int, int]]


def read_penn(text: str) -> Iterator[PhraseTree]:
    """Trees may span lines. The outermost bracket is dropped if it is TOP, ROOT or has no label."""
    tree = PhraseTree([], [], [])
    open_phrases: list[int] = []
    for token in re.finditer(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|\S+", text):
        tag, word, label, closing = token.groups()
        if word is not None and open_phrases:
            tree.words.append(word.replace("-LRB-", "(").replace("-RRB-", ")"))
            tree.tags.append(tag)
        elif label is not None:
            open_phrases.append(len(tree.phrases))
            tree.phrases.append((label, len(tree.words), 0))
        elif closing and open_phrases:
            index = open_phrases.pop()
            tree.phrases[index] = (*tree.phrases[index][:2], len(tree.words))
            if not open_phrases:
                yield tree._replace(phrases=tree.phrases[tree.phrases[0][0] in (_TOP, "ROOT", "") :])
                tree = PhraseTree([], [], [])
        else:
            line = text.count("\n", 0, token.start()) + 1
            raise FileError(f"Line {line}: {token[0]!r} is out of place in Penn brackets.")
    if open_phrases:
        raise FileError("The last tree lacks a closing bracket.")


def write_penn(tree: PhraseTree) -> str:
    opening, closing = [""] * len(tree.words), [""] * len(tree.words)
    for label, start, end in tree.phrases:
        opening[start] += f"({label} "
        closing[end - 1] += ")"
    words = ["".join(_ESCAPES.get(character, character) for character in word) for word in tree.words]
    parts = zip(opening, tree.tags, words, closing, strict=True)
    return f"({_TOP} {' '.join(f'{before}({tag} {word}){after}' for before, tag, word, after in parts)})"


def split_sentences(tree: PhraseTree) -> list[PhraseTree]:
    """A tree for each outermost phrase."""
    sentences: list[PhraseTree] = []
    first = last = 0
    for label, start, end in tree.phrases:
        if start >= last:
            first, last = start, end
            sentences.append(PhraseTree(tree.words[start:end], tree.tags[start:end], []))
        sentences[-1].phrases.append((label, start - first, end - first))
    return sentences


def chains(phrases: Sequence[tuple[str, int, int]]) -> dict[tuple[int, int], str]:
    """One label for each range: phrases over the very same words are joined, outermost first."""
    joined: dict[tuple[int, int], str] = {}
    for label, start, end in phrases:
        joined[start, end] = f"{joined[start, end]}+{label}" if (start, end) in joined else label
    return joined
