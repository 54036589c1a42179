"""Spreads a batch over the cores that torch may use.

Our networks are small and half the work is outside them, so whole parts side by side beat torch's own threads.
"""

import gc
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from threading import Barrier
from typing import TypeVar

import torch
from thinc.api import get_current_ops

Item = TypeVar("Item")
Result = TypeVar("Result")

_SMALLEST_PART = 48
# More would only wait for Python's lock.
_MOST_PARTS = 4


@contextmanager
def _no_collections() -> Iterator[None]:
    """A batch makes many small objects and no cycles. Searching them for some can take a fifth of its time."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_no_collections()
def in_threads(work: Callable[[Sequence[Item]], list[Result]], items: Sequence[Item]) -> list[Result]:
    """The results of `work` on consecutive parts of `items`, joined."""
    cores = torch.get_num_threads()
    count = min(cores, _MOST_PARTS, len(items) // _SMALLEST_PART)
    # A new thread would not know which GPU was chosen.
    if count < 2 or get_current_ops().device_type != "cpu":
        return work(items)
    parts = [items[part * len(items) // count : (part + 1) * len(items) // count] for part in range(count)]
    return [result for results in _pool(count, cores).map(work, parts) for result in results]


@cache
def _pool(count: int, cores: int) -> ThreadPoolExecutor:
    """Kept, since torch sets up its buffers and kernels anew in each new thread."""
    pool, started = ThreadPoolExecutor(count), Barrier(count)

    def take_a_share(_: int) -> None:
        torch.get_num_threads()  # or torch would apply its default later, over this setting
        torch.set_num_threads(cores // count)
        started.wait()

    try:
        list(pool.map(take_a_share, range(count)))
    finally:
        started.abort()
        # The workers' setting has also become the default of every later thread.
        torch.set_num_threads(cores)
    return pool


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_pool.cache_clear)
