"""Compilation of inner loops."""

from collections.abc import Callable
from typing import Any

import numba


def kernel(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        return numba.njit(cache=True, nogil=True)(function)
    except RuntimeError:  # Numba found no writable folder for its cache.
        return numba.njit(nogil=True)(function)
