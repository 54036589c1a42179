"""The one reader behind every command: text, CSV, TSV, xlsx, JSON and JSON Lines, as rows."""

import io
import json
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import FileError
from .columns import Wanted, assign_roles, find_header, is_blank, names_all
from .delimited import split_records
from .source import Source

_SAMPLE = 50
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\0"


@dataclass(slots=True)
class Row:
    line: int
    values: dict[str, Any]
    error: str | None = None
    # The row as it stood, where `values` cannot give it back.
    raw: Any = None


@dataclass(slots=True)
class Table:
    name: str
    format: str
    rows: Iterator[Row]
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    has_header: bool = False
    delimiter: str = ","

    def get(self, row: Row, role: str) -> Any:
        return row.values.get(self.roles.get(role, ""))

    def text(self, row: Row, role: str) -> str:
        value = self.get(row, role)
        if isinstance(value, dict | list):
            row.error = row.error or f"{self.roles[role]} is not text."
        return "" if value is None else str(value)


def read_table(path: str | Path, wanted: Wanted, *, live: bool = False) -> Table:
    """Rows are read as they are needed. Wholly empty ones are no rows."""
    source = Source(path, live=live)
    ahead = 1 if source.live else _SAMPLE
    if source.head.startswith(b"PK\x03\x04"):
        table = _from_records(source.name, "xlsx", _sheet_records(source), wanted, ahead)
    else:
        lines = source.lines()
        head = list(islice(lines, ahead))
        opening = "".join(head).lstrip()
        lines = chain(head, lines)
        if source.suffix in (".json", ".jsonl", ".ndjson") or opening.startswith(
            ('{"', "[{", '["', "[\n", "{\n", '[["')
        ):
            table = _from_json(source.name, lines, head, ahead)
        elif delimiter := _choose_delimiter(head, source.suffix, wanted):
            records = split_records(lines, delimiter)
            table = _from_records(source.name, "tsv" if delimiter == "\t" else "csv", records, wanted, ahead)
            table.delimiter = delimiter.replace(_NO_DELIMITER, ",")
        else:
            records = ((number, [line.removesuffix("\n")]) for number, line in enumerate(lines, start=1))
            table = _from_records(source.name, "text", records, wanted, ahead)
    sample = list(islice(table.rows, 0 if source.live and table.has_header else ahead))
    table.rows = chain(sample, table.rows)
    if table.columns:
        table.roles = assign_roles(table.columns, [row.values for row in sample], wanted, source.name)
    return table


def _choose_delimiter(head: Sequence[str], suffix: str, wanted: Wanted) -> str | None:
    """None stands for plain lines of text."""
    is_table = suffix in (".csv", ".tsv", ".tab")
    split = {mark: [cells for _, cells in split_records(head, mark) if any(cells)] for mark in _DELIMITERS}
    for mark, records in split.items():
        if any(len(cells) > 1 and names_all(cells, wanted) for cells in records[: _SAMPLE if is_table else 4]):
            return mark
    one_column = len(wanted) == 1 and not any(wanted.values())
    if one_column and not is_table:
        return None
    if any(len(cells) == 1 and names_all(cells, wanted) for cells in split[","][:4]):
        return _NO_DELIMITER

    def agreement(mark: str) -> float:
        widths = Counter(len(cells) for cells in split[mark] if len(cells) > 1)
        return max(widths.values(), default=0) / max(len(split[mark]), 1)

    best = "\t" if agreement("\t") > 0.5 else max(_DELIMITERS, key=agreement)
    # Commas in running text have a space after them, and do not make columns.
    running = best == "," and all(cell[:1] == " " for cells in split[","] for cell in cells[1:])
    return _NO_DELIMITER if not agreement(best) or (one_column and (running or agreement(best) < 0.7)) else best


def _sheet_records(source: Source) -> Iterator[tuple[int, list[Any]]]:
    from openpyxl import load_workbook

    try:
        with source.stream:
            book = load_workbook(io.BytesIO(source.stream.read()), read_only=True, data_only=True)
        sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
        for sheet in sheets:
            sheet.reset_dimensions()  # some writers state a wrong size
        filled = [
            sheet for sheet in sheets if any(any(cells) for cells in sheet.iter_rows(max_row=_SAMPLE, values_only=True))
        ]
        if len(filled) > 1:
            names = ", ".join(sheet.title for sheet in filled)
            raise FileError(f"{source.name} has several sheets with data ({names}). Save the one you mean by itself.")
        for number, cells in enumerate(filled[0].iter_rows(values_only=True) if filled else (), start=1):
            yield number, [cell.isoformat() if hasattr(cell, "isoformat") else cell for cell in cells]
    except FileError:
        raise
    except Exception as error:  # openpyxl lets the errors of zip and XML readers through
        raise FileError(f"{source.name} cannot be read as xlsx: {error}") from error


def _from_records(name: str, kind: str, records: Iterable[tuple[int, list[Any]]], wanted: Wanted, ahead: int) -> Table:
    filled = (record for record in records if not all(map(is_blank, record[1])))
    head = list(islice(filled, ahead))
    if not head:
        return Table(name, kind, iter(()))
    start, has_header = find_header([cells for _, cells in head], wanted)
    if kind == "text" and start:  # a bare list has no title rows
        start, has_header = 0, False
    body = head[start + has_header :]
    usual = Counter(len(cells) for _, cells in body).most_common(1)[0][0] if body else 0
    if has_header:
        width = max(len(cells) for _, cells in head[start:]) if kind == "xlsx" else len(head[start][1])
        columns = _column_names(head[start][1], width)
    else:
        width = max(len(cells) for _, cells in body) if kind == "xlsx" else usual
        columns = list(wanted)[:1] if width == 1 == len(wanted) else _column_names([], width)
    rows = (_row(line, cells, columns) for line, cells in chain(body, filled))
    return Table(name, kind, rows, columns, has_header=has_header)


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    names: list[str] = []
    for place in range(width):
        cell = header[place] if place < len(header) else None
        name = str(place + 1) if is_blank(cell) else str(cell).strip()
        names.append(name if name not in names else f"{name} ({place + 1})")
    return names


def _row(line: int, cells: list[Any], columns: list[str]) -> Row:
    values = dict(zip(columns, [*cells, *[None] * len(columns)], strict=False))
    if all(map(is_blank, cells[len(columns) :])):
        return Row(line, values)
    values |= {f"({place + 1})": cells[place] for place in range(len(columns), len(cells))}
    return Row(
        line, values, f"{len(cells)} cells where {len(columns)} are expected. Quote text that holds the delimiter."
    )


def _from_json(name: str, lines: Iterator[str], head: Sequence[str], ahead: int) -> Table:
    filled = [line for line in head if line.strip()]
    by_lines = [_json_row(0, line) for line in filled]
    whole = bool(filled) and (filled[0].strip() in ("[", "{") or all(row.error for row in by_lines[:2]))
    if whole or (len(filled) == 1 and _holds_rows(by_lines[0].raw or by_lines[0].values)):
        kind, rows = "json", _json_document(name, "".join(lines))
    else:
        kind, rows = ("jsonl", (_json_row(number, line) for number, line in enumerate(lines, start=1) if line.strip()))
    sample = list(islice(rows, ahead))
    columns = list(dict.fromkeys(column for row in sample if not row.error for column in row.values))
    return Table(name, kind, chain(sample, rows), columns)


def _holds_rows(value: Any) -> bool:
    if isinstance(value, dict):
        lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
        return len(lists) == 1 and not any(isinstance(item, str) and " " in item for item in value.values())
    return isinstance(value, list)


def _json_document(name: str, text: str) -> Iterator[Row]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{name} is not valid JSON: {error}") from error
    if isinstance(value, dict) and _holds_rows(value):
        value = next(item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict))
    items = value if isinstance(value, list) else [value]
    return (_json_value(number, item) for number, item in enumerate(items, start=1))


def _json_row(line: int, text: str) -> Row:
    try:
        return _json_value(line, json.loads(text))
    except (ValueError, RecursionError) as error:
        return Row(
            line, {"line": text.rstrip("\n")}, f"not valid JSON: {getattr(error, 'msg', error)}.", text.rstrip("\n")
        )


def _json_value(line: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(line, value)
    if isinstance(value, list):
        return Row(line, {str(place): cell for place, cell in enumerate(value, start=1)}, raw=value)
    return Row(line, {"text": value}, raw=value)
