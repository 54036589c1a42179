"""Look queries up among entries, as in an FAQ."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from spacy.language import Language

from ..batches import batches
from ..comparison import Comparison, Relation
from ..errors import TextError
from ..files.database import open_database
from ..progress import progress
from ..retrieval.analyst import Analysed, Analyst
from ..retrieval.index import CandidateIndex
from ..retrieval.neighbours import stack

THRESHOLD = 0.5
_AGREEING: tuple[Relation, ...] = ("same", "a_adds", "b_adds")
_JUDGED = 10
_KIND, _FORMAT = "search index", 1
_SCHEMA = """
CREATE TABLE entries (number INTEGER PRIMARY KEY, text TEXT, columns TEXT, parse BLOB, vector BLOB);
CREATE TABLE graph (analysis TEXT, data BLOB)
"""


@dataclass(frozen=True, slots=True)
class Hit:
    """`comparison` has the query as text A and the entry as B."""

    entry: int
    columns: Mapping[str, Any]
    comparison: Comparison


class SearchIndex:
    def __init__(self, nlp: Language | None = None) -> None:
        self.analyst = Analyst(nlp)
        self._index = CandidateIndex(self.analyst.embed.width)
        self._entries: list[tuple[Analysed, Mapping[str, Any]]] = []

    def __len__(self) -> int:
        return len(self._entries)

    def add(self, texts: Iterable[str], columns: Iterable[Mapping[str, Any]] | None = None) -> dict[int, TextError]:
        """An entry that is there already is not added again. Returns the errors, by place among `texts`."""
        texts = list(texts)
        rows = zip(texts, [{}] * len(texts) if columns is None else columns, strict=True)
        seen = {_identity(entry.text, values) for entry, values in self._entries}
        new = {_identity(*row): (place, *row) for place, row in enumerate(rows) if _identity(*row) not in seen}.values()
        errors, first = {}, len(self)
        analysed = self.analyst.analyse(progress([text for _, text, _ in new], "Indexing"))
        for (place, _, values), found in zip(new, analysed, strict=True):
            if isinstance(found, TextError):
                errors[place] = found
            else:
                self._entries.append((found, values))
        self._index.add(list(range(first, len(self))), stack([entry for entry, _ in self._entries[first:]]))
        return errors

    def search(
        self, queries: Iterable[str], *, count: int = 1, threshold: float = THRESHOLD
    ) -> Iterator[list[Hit] | TextError]:
        """For each query, the entries that say the same, or that and more or less, best first. None is "no match"."""
        for batch in batches(queries, 256, len):
            analysed = list(self.analyst.analyse(batch))
            valid = [query for query in analysed if not isinstance(query, TextError)]
            found = self._index.nearest(stack(valid), max(_JUDGED, 2 * count))
            pairs = [
                (query, self._entries[entry][0]) for query, near in zip(valid, found, strict=True) for entry, _ in near
            ]
            results, candidates = self.analyst.compare(pairs), iter(found)
            for query in analysed:
                if isinstance(query, TextError):
                    yield query
                    continue
                judged = [(entry, next(results)) for entry, _ in next(candidates)]
                hits = [
                    Hit(entry, self._entries[entry][1], result)
                    for entry, result in judged
                    if result and result.relation in _AGREEING and result.agreement >= threshold
                ]
                yield sorted(hits, key=lambda hit: (-hit.comparison.agreement - hit.comparison.score, -hit.entry))[
                    :count
                ]

    def save(self, path: str | Path) -> None:
        """In one transaction, so that a failure leaves the file as it was."""
        with closing(open_database(path, _KIND, _FORMAT, _SCHEMA)) as database, database:
            database.execute("DELETE FROM entries")
            database.execute("DELETE FROM graph")
            rows = (
                (number, entry.text, json.dumps(values), *entry.to_stored())
                for number, (entry, values) in enumerate(self._entries)
            )
            database.executemany("INSERT INTO entries VALUES (?, ?, ?, ?, ?)", rows)
            database.execute("INSERT INTO graph VALUES (?, ?)", (self.analyst.signature, self._index.to_bytes()))

    @classmethod
    def load(cls, path: str | Path, nlp: Language | None = None) -> Self:
        """Entries that were indexed with other weights are analysed again."""
        index = cls(nlp)
        with closing(open_database(path, _KIND, _FORMAT, _SCHEMA, must_exist=True)) as database:
            rows = database.execute("SELECT text, columns, parse, vector FROM entries ORDER BY number").fetchall()
            graph = database.execute("SELECT data FROM graph WHERE analysis = ?", (index.analyst.signature,)).fetchone()
        if graph and rows:
            index._entries = [
                (Analysed.from_stored(text, parse, vector), json.loads(values)) for text, values, parse, vector in rows
            ]
            index._index.from_bytes(graph[0])
        else:
            index.add([row[0] for row in rows], [json.loads(row[1]) for row in rows])
        return index


def _identity(text: str, columns: Mapping[str, Any]) -> str:
    return json.dumps([text, columns], sort_keys=True)


def search(
    queries: Iterable[str], entries: Iterable[str], *, nlp: Language | None = None, count: int = 1
) -> list[list[Hit]]:
    """`SearchIndex` in one call. A hit's `columns` are `{"row": its place among the entries}`."""
    index, texts = SearchIndex(nlp), list(entries)
    index.add(texts, ({"row": row} for row in range(len(texts))))
    return [[] if isinstance(hits, TextError) else hits for hits in index.search(queries, count=count)]
