"""The word lists in data/: tab-separated words, a group a line."""

from functools import cache
from pathlib import Path

from .normal import normalise


@cache
def read_list(name: str) -> list[list[str]]:
    text = (Path(__file__).parent / "data" / f"{name}.tsv").read_text(encoding="utf-8")
    return [[normalise(word) for word in line.split("\t")] for line in text.splitlines() if line[:1] not in "#"]
