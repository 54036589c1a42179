"""Judges' labels, in SQLite. A label is keyed by its two texts, so it outlives the file that they came from."""

import json
import threading
from pathlib import Path
from typing import NamedTuple

from ..comparison import Relation
from ..files.database import open_database

GUIDELINES = Path(__file__).parent / "guidelines.md"
_KIND, _FORMAT = "label store", 1
_SCHEMA = "CREATE TABLE labels (judge TEXT, a TEXT, b TEXT, relation TEXT, extras TEXT, PRIMARY KEY (judge, a, b))"


class Judgement(NamedTuple):
    """The extras are the words of the clauses that only one text has, as indexes into `text.split()`."""

    judge: str
    a: str
    b: str
    relation: Relation
    a_extra: list[int]
    b_extra: list[int]


class LabelStore:
    def __init__(self, path: str | Path, *, must_exist: bool = False) -> None:
        self._database = open_database(path, _KIND, _FORMAT, _SCHEMA, must_exist=must_exist)
        self._lock = threading.Lock()

    def save(self, label: Judgement) -> None:
        with self._lock, self._database:
            self._database.execute("REPLACE INTO labels VALUES (?, ?, ?, ?, ?)", (*label[:4], json.dumps(label[4:])))

    def judgements(self, judge: str | None = None) -> list[Judgement]:
        with self._lock:
            rows = self._database.execute(
                "SELECT * FROM labels WHERE ? IN ('', judge) ORDER BY rowid", (judge or "",)
            ).fetchall()
        return [Judgement(*row[:4], *json.loads(row[4])) for row in rows]  # type: ignore[call-arg]

    def close(self) -> None:
        self._database.close()
