"""Batches that are bounded in characters as well as in count, so that long texts do not fill the memory."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")

_MOST_CHARACTERS = 100_000


def batches(items: Iterable[Item], size: int, characters: Callable[[Item], int]) -> Iterator[list[Item]]:
    batch: list[Item] = []
    total = 0
    for item in items:
        batch.append(item)
        total += characters(item)
        if len(batch) >= size or total >= _MOST_CHARACTERS:
            yield batch
            batch, total = [], 0
    if batch:
        yield batch
