"""Headlines from feeds, kept in SQLite."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from ..errors import FileError
from ..files.database import open_database
from .feeds import Feed, Headline, poll

_KIND, _FORMAT = "headline collection", 1
_SCHEMA = """
CREATE TABLE headlines (
    source TEXT, identity TEXT, title TEXT, link TEXT, time REAL, PRIMARY KEY (source, identity, title)
);
CREATE TABLE feeds (address TEXT PRIMARY KEY, etag TEXT, modified TEXT, failures INTEGER, not_before REAL)
"""


def poll_all(feeds: Sequence[Feed]) -> list[list[Headline] | FileError]:
    """Side by side, so that a slow or broken feed holds up no other."""

    def attempt(feed: Feed) -> list[Headline] | FileError:
        try:
            return poll(feed)
        except FileError as error:
            return error

    with ThreadPoolExecutor(8) as pool:
        return list(pool.map(attempt, feeds))


def collect(feeds: Sequence[Feed], path: str | Path) -> list[int | FileError]:
    """Poll each feed once. Gives its number of new headlines, or its error."""
    with closing(open_database(path, _KIND, _FORMAT, _SCHEMA)) as database:
        for feed in feeds:
            query = "SELECT etag, modified, failures, not_before FROM feeds WHERE address = ?"
            if known := database.execute(query, (feed.address,)).fetchone():
                feed.etag, feed.modified, feed.failures, feed.not_before = known
        outcomes: list[int | FileError] = []
        for feed, found in zip(feeds, poll_all(feeds), strict=True):
            with database:
                remembered = (feed.address, feed.etag, feed.modified, feed.failures, feed.not_before)
                database.execute("REPLACE INTO feeds VALUES (?, ?, ?, ?, ?)", remembered)
                if isinstance(found, FileError):
                    outcomes.append(found)
                else:
                    outcomes.append(
                        database.executemany("INSERT OR IGNORE INTO headlines VALUES (?, ?, ?, ?, ?)", found).rowcount
                    )
        return outcomes


def is_collection(path: str | Path) -> bool:
    if not Path(path).is_file():
        return False
    with Path(path).open("rb") as stream:
        return stream.read(16) == b"SQLite format 3\0"


def read_collection(path: str | Path) -> Iterator[Headline]:
    with closing(open_database(path, _KIND, _FORMAT, _SCHEMA, must_exist=True)) as database:
        yield from map(Headline._make, database.execute("SELECT * FROM headlines ORDER BY time"))
