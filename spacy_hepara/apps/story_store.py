"""The items that a stream has seen, in SQLite."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..files.database import open_database
from ..retrieval.analyst import Analysed

_KIND, _FORMAT = "stream state", 1
_SCHEMA = """
CREATE TABLE items (
    key TEXT PRIMARY KEY, time REAL, title TEXT, story INTEGER, first INTEGER, adds TEXT,
    analysis TEXT, parse BLOB, vector BLOB, delivered INTEGER DEFAULT 0
);
CREATE INDEX by_time ON items (time);
CREATE INDEX by_story ON items (story)
"""


@dataclass(frozen=True, slots=True)
class Placement:
    """`adds` holds the `[start, end]` spans of the title that its story had not said."""

    story: int
    first: bool
    adds: list[list[int]]


class StoryStore:
    def __init__(self, path: str | Path | None) -> None:
        self.database = open_database(path, _KIND, _FORMAT, _SCHEMA)
        # Two runs on one file would each give out the same story numbers.
        self.database.executescript(
            "PRAGMA busy_timeout = 1000; PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT"
        )
        self.database.execute("CREATE TEMP TABLE occurrences (digest TEXT PRIMARY KEY, count INTEGER)")

    def occurrence(self, digest: str) -> int:
        """How many times this run has met the same item, this time included."""
        query = "INSERT INTO occurrences VALUES (?, 1) ON CONFLICT DO UPDATE SET count = count + 1 RETURNING count"
        return self.database.execute(query, (digest,)).fetchone()[0]

    def placement(self, key: str) -> Placement | None:
        row = self.database.execute("SELECT story, first, adds FROM items WHERE key = ?", (key,)).fetchone()
        return row and Placement(row[0], bool(row[1]), json.loads(row[2]))

    def next_story(self) -> int:
        return self.database.execute("SELECT coalesce(max(story) + 1, 0) FROM items").fetchone()[0]

    def add(self, key: str, time: float, text: Analysed, placement: Placement, analysis: str) -> None:
        values = (placement.story, placement.first, json.dumps(placement.adds), analysis, *text.to_stored())
        self.database.execute(
            "INSERT INTO items VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, 0)", (key, time, text.text, *values)
        )

    def between(self, start: float, end: float, analysis: str) -> Iterator[tuple[float, int, Analysed | str]]:
        """Times, stories and texts, in order of arrival. A text that other weights analysed comes as a string."""
        query = (
            "SELECT time, story, title, analysis, parse, vector FROM items WHERE time >= ? AND time < ? ORDER BY rowid"
        )
        for time, story, title, its_analysis, parse, vector in self.database.execute(query, (start, end)):
            yield (time, story, Analysed.from_stored(title, parse, vector) if its_analysis == analysis else title)

    def is_delivered(self, key: str) -> bool:
        return bool(self.database.execute("SELECT 1 FROM items WHERE key = ? AND delivered", (key,)).fetchone())

    def mark_delivered(self, key: str) -> None:
        with self.database:
            self.database.execute("UPDATE items SET delivered = 1 WHERE key = ?", (key,))
