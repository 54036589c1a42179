"""Find the rows of a Parquet table that repeat another."""

from zlib import crc32

import pyarrow as pa

from ..apps.dedup import THRESHOLD, RepeatSearch, block_key
from ..apps.repeats import Prepared, prepare
from ..errors import FileError, TextError
from .parquet import analysis_columns, count_errors, map_blocks, read, read_analyses, texts_of, worker_analyst, write

_ROWS_IN_A_PART, _FEWEST_PARTS = 50_000, 8


def dedup(
    source: str,
    target: str,
    *,
    text: str = "text",
    row_id: str = "id",
    within: str | None = None,
    threshold: float = THRESHOLD,
    subsumed: bool = False,
    model: str | None = None,
) -> int:
    """Rows count in the order of their ids, and `duplicate_of` is an id. Returns the count of rows with an `error`."""
    rows = read(source, [text], [row_id, *([within] if within else [])])
    count = rows.count()
    ids = rows.select_columns([row_id]).map_batches(lambda batch: batch.drop_null(), batch_format="pyarrow")
    if ids.groupby(row_id).count().count() < count:
        raise FileError(f"The column {row_id!r} must hold a different value in every row.")
    parts = _FEWEST_PARTS + count // _ROWS_IN_A_PART

    def analyse(batch: pa.Table) -> pa.Table:
        texts = texts_of(batch, text)
        groups = [group.strip() for group in texts_of(batch, within)] if within else [""] * len(texts)
        found = list(prepare(worker_analyst(model), texts))
        good = [row if isinstance(row, Prepared) else None for row in found]
        keys = (row and block_key(row, group, subsumed) for row, group in zip(good, groups, strict=True))
        return pa.table(
            {
                "part": [crc32(ascii(key).encode()) % parts for key in keys],
                "id": batch[row_id],
                "text": texts,
                "group": groups,
                **analysis_columns([row and row.analysed for row in good]),
                "facts": pa.array([row and row.packed_facts for row in good], pa.large_binary()),
                "numbers": pa.array([row and row.numbers for row in good], pa.int64()),
                "error": pa.array([str(row) if isinstance(row, TextError) else None for row in found], pa.string()),
                "input": batch.to_struct_array(),
            }
        )

    def decide(part: pa.Table) -> pa.Table:
        part = part.sort_by("id")
        texts = part["text"].to_pylist()
        stored = zip(
            texts, read_analyses(texts, part), *part.select(["facts", "numbers"]).to_pydict().values(), strict=True
        )
        prepared = {form: Prepared(analysed, *rest) for form, analysed, *rest in stored if analysed}
        search = RepeatSearch(worker_analyst(model), prepared, threshold, subsumed)
        decisions = search.decide(texts, part["group"].to_pylist())
        errors = [error if form.strip() else None for form, error in zip(texts, part["error"].to_pylist(), strict=True)]
        return pa.table(
            {
                "keep": [found.keep for found in decisions],
                "duplicate_of": part["id"].take(pa.array([found.duplicate_of for found in decisions], pa.int64())),
                "score": pa.array([found.comparison and found.comparison.score for found in decisions], pa.float64()),
                "error": pa.array(errors, pa.string()),
                "input": part["input"],
            }
        )

    write(map_blocks(rows, analyse).groupby("part").map_groups(decide, batch_format="pyarrow"), target)
    return count_errors(target)
