"""Spreads a batch over the cores that torch may use.

Our networks are small and half the work is outside them, so whole parts side by side beat torch's own threads.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import torch

Item = TypeVar("Item")
Result = TypeVar("Result")

_SMALLEST_PART = 48
# More would only wait for Python's lock.
_MOST_PARTS = 4


def in_threads(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """The results of `work` on consecutive parts of `items`, joined."""
    cores = torch.get_num_threads()
    count = min(cores, _MOST_PARTS, len(items) // _SMALLEST_PART)
    if count < 2:
        return work(items)
    parts = [items[part * len(items) // count : (part + 1) * len(items) // count] for part in range(count)]
    try:
        with ThreadPoolExecutor(count, initializer=torch.set_num_threads, initargs=(cores // count,)) as pool:
            return [result for results in pool.map(work, parts) for result in results]
    finally:
        # The workers' setting would otherwise become the default of every later thread.
        torch.set_num_threads(cores)
