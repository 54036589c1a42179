"""Running text, a paragraph at a time."""

from collections.abc import Callable, Iterator
from itertools import groupby
from pathlib import Path

from .rows import Row, Table
from .source import Source
from .table import read_table

_TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx", ".json", ".jsonl", ".ndjson")
_LONGEST_PARAGRAPH = 100_000


def read_paragraphs(
    path: str | Path,
    on_bad_row: Callable[[Table, Row, str], object],
    *,
    by_lines: bool = False,
    column: str | None = None,
) -> Iterator[str]:
    """Of plain text, the stretches between empty lines, or each line; of a table, each row's text."""
    if column or Path(str(path).lower().removesuffix(".gz")).suffix in _TABLE_SUFFIXES:
        table = read_table(path, {"text": column})
        for row in table.rows:
            text = table.text(row, "text")
            if row.error:
                on_bad_row(table, row, row.error)
            else:
                yield text
        return
    for is_blank, lines in groupby(Source(path).lines(), key=str.isspace):
        paragraph = ""
        for line in () if is_blank else lines:
            paragraph += line
            if by_lines or len(paragraph) > _LONGEST_PARAGRAPH:
                yield paragraph.removesuffix("\n")
                paragraph = ""
        if paragraph:
            yield paragraph.removesuffix("\n")
