"""Progress on standard error, shown only on a terminal and only once the work turns out to be long."""

from collections.abc import Iterable
from typing import Any


def progress(items: Iterable[Any] | None, description: str, unit: str = " rows", total: int | None = None) -> Any:
    from tqdm import tqdm

    return tqdm(items, desc=description, unit=unit, total=total, disable=None, delay=2, leave=False)
