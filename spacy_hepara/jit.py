"""Compilation of inner loops."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # Numba found no writable folder for its cache.
        return numba.njit(nogil=True)(function)


@kernel
def bisect(keys: Any, key: int, low: int, high: int) -> int:
    """Where `key` is in the sorted `keys`, looking between `low` and `high`; or -1."""
    while low < high:
        middle = (low + high) >> 1
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < len(keys) and keys[low] == key else -1
