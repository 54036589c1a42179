"""Spreads a batch over the cores that torch may use.

Our networks are small and half the work is outside them, so whole parts side by side beat torch's own threads.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier
from typing import TypeVar

import torch
from thinc.api import get_current_ops

Item = TypeVar("Item")
Result = TypeVar("Result")

_SMALLEST_PART = 48
# More would only wait for Python's lock.
_MOST_PARTS = 4


def in_threads(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """The results of `work` on consecutive parts of `items`, joined."""
    cores = torch.get_num_threads()
    count = min(cores, _MOST_PARTS, len(items) // _SMALLEST_PART)
    # A new thread would not know which GPU was chosen.
    if count < 2 or get_current_ops().device_type != "cpu":
        return work(items)
    parts = [items[part * len(items) // count : (part + 1) * len(items) // count] for part in range(count)]
    started = Barrier(count + 1)

    def take_a_share() -> None:
        torch.get_num_threads()  # or torch would apply its default later, over this setting
        torch.set_num_threads(cores // count)
        started.wait()

    with ThreadPoolExecutor(count, initializer=take_a_share) as pool:
        try:
            done = pool.map(work, parts)
            started.wait()
        except BaseException:
            started.abort()
            raise
        finally:
            # The workers' setting has also become the default of every later thread.
            torch.set_num_threads(cores)
        return [result for results in done for result in results]
