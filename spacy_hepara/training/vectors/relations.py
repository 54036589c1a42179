"""Pairs of words that should lie close together, or apart."""

import re
from collections import defaultdict
from collections.abc import Container, Iterable
from itertools import combinations
from pathlib import Path

import spacy
from spacy.tokens import DocBin

from ...errors import TrainingError
from ...hebrew.lists import read_list
from ...hebrew.normal import is_hebrew, normalise
from ...hebrew.pointed import full_spelling
from .table import WordTable

Pairs = list[tuple[str, str]]


def within(groups: Iterable[Iterable[str]]) -> Pairs:
    return sorted({pair for group in groups for pair in combinations(sorted(set(group)), 2)})


def wordnet_synsets(lexical: Path, known: Container[str]) -> list[list[str]]:
    """Single words only. A pointed word gets the spelling that is `known`, the full one if both or neither are."""
    files = sorted(lexical.glob("wn-*.tab"))
    if not files:
        raise TrainingError(f"{lexical} has no WordNet file. Run the fetch step.")
    synsets = defaultdict(set)
    for file in files:
        for columns in (line.split("\t") for line in file.read_text(encoding="utf-8").splitlines()):
            if len(columns) == 3 and columns[1].endswith("lemma"):
                spellings = (full_spelling(columns[2]), normalise(columns[2]))
                word = next((word for word in spellings if word in known), spellings[0])
                if is_hebrew(word) and not re.search("[^א-ת'\"]", word):
                    synsets[columns[0]].add(word)
    return [sorted(words) for words in synsets.values()]


def listed(name: str) -> Pairs:
    return within(read_list(name))


def inflections(treebank: Path) -> Pairs:
    docs = DocBin().from_disk(treebank).get_docs(spacy.blank("he").vocab)
    open_class = (token for doc in docs for token in doc if token.pos_ in ("NOUN", "VERB", "ADJ"))
    return within((token.norm_, normalise(token.lemma_)) for token in open_class)


def spelling_variants(teacher: WordTable) -> Pairs:
    """Words one vowel letter apart that the teacher, too, finds nearly the same."""
    rows = teacher.rows()
    shorter = (
        (word, word[:at] + word[at + 1 :])
        for word in filter(is_hebrew, rows)
        for at in range(1, len(word) - 1)
        if word[at] in "וי"
    )
    return [(a, b) for a, b in shorter if b in rows and teacher.vectors[rows[a]] @ teacher.vectors[rows[b]] > 0.9]
