"""Sorting more rows than memory holds."""

import pickle
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import TypeVar

Item = TypeVar("Item")


def sorted_on_disk(keyed: Iterable[tuple[float, Item]]) -> Iterator[Item]:
    """A stable sort, through a private temporary file."""
    with closing(sqlite3.connect("")) as database:
        database.execute("CREATE TABLE spool (key REAL, item BLOB)")
        database.executemany("INSERT INTO spool VALUES (?, ?)", ((key, pickle.dumps(item)) for key, item in keyed))
        for (item,) in database.execute("SELECT item FROM spool ORDER BY key, rowid"):
            yield pickle.loads(item)
