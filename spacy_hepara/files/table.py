"""The one reader behind every command: text, CSV, TSV, xlsx, JSON and JSON Lines, as rows."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any

from ..errors import FileError
from .columns import Wanted, assign_roles, find_header, is_blank, names_all
from .delimited import split_records
from .json_rows import looks_like_json, read_json
from .rows import Row, Table
from .source import Source

_SAMPLE = 50
_DELIMITERS = "\t,;|"
_NO_DELIMITER = "\0"


def read_table(path: str | Path, wanted: Wanted, *, live: bool = False, keep_blank: bool = False) -> Table:
    """Rows are read as they are needed. A wholly empty row is none, unless `keep_blank` and in a bare list."""
    source = Source(path, live=live)
    ahead = max(source.head.count(b"\n"), 1) if source.live else _SAMPLE
    ahead = min(ahead, _SAMPLE)
    records: Iterable[tuple[int, list[Any]]]
    if source.head.startswith(b"PK\x03\x04"):
        table = _from_records(source.name, "xlsx", _sheet_records(source), wanted, _SAMPLE, keep_blank)
    else:
        lines = source.lines()
        head = list(islice(lines, ahead))
        lines = chain(head, lines)
        if looks_like_json(head, source.suffix):
            table = read_json(source.name, source.suffix, lines, head, wanted)
        elif delimiter := _choose_delimiter(head, source.suffix, wanted):
            records = split_records(lines, delimiter, look_ahead=not source.live)
            kind = "tsv" if delimiter == "\t" else "csv"
            ahead = max(sum(bool(line.strip()) for line in head), 1) if source.live else ahead
            table = _from_records(source.name, kind, records, wanted, ahead, keep_blank)
            table.delimiter = delimiter.replace(_NO_DELIMITER, ",")
        else:
            records = ((number, [line.removesuffix("\n")]) for number, line in enumerate(lines, start=1))
            table = _from_records(source.name, "text", records, wanted, ahead, keep_blank)
    sample = list(islice(table.rows, 1 if source.live else ahead))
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
            yield number, list(cells)
    except FileError:
        raise
    except Exception as error:  # openpyxl lets the errors of zip and XML readers through
        raise FileError(f"{source.name} cannot be read as xlsx: {error}") from error


def _from_records(
    name: str, kind: str, records: Iterable[tuple[int, list[Any]]], wanted: Wanted, ahead: int, keep_blank: bool
) -> Table:
    filled = (record for record in records if not all(map(is_blank, record[1])))
    head = list(islice(filled, ahead))
    if not head:
        return Table(name, kind, iter(()))
    start, has_header = find_header([cells for _, cells in head], wanted, is_table=kind != "text")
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
    rows: Iterator[Row] = (_row(line, cells, columns) for line, cells in chain(body, filled))
    if keep_blank and width == 1 and kind == "text":
        rows = _with_blank_lines(rows, columns[0])
    return Table(name, kind, rows, columns, has_header=has_header)


def _with_blank_lines(rows: Iterable[Row], column: str) -> Iterator[Row]:
    """The blank lines between rows, so that a row's number still leads to its line."""
    previous = None
    for row in rows:
        yield from (Row(line, {column: ""}) for line in range(previous + 1 if previous else row.line, row.line))
        previous = row.line
        yield row


def _column_names(header: Sequence[Any], width: int) -> list[str]:
    names: list[str] = []
    for place in range(width):
        cell = header[place] if place < len(header) else None
        name = str(place + 1) if is_blank(cell) else str(cell).strip()
        names.append(name if name not in names else f"{name} ({place + 1})")
    return names


def _row(line: int, cells: list[Any], columns: list[str]) -> Row:
    # A workbook's dates and durations become text here, and stay as they were in `raw`.
    raw, cells = cells, [_plain_cell(cell) for cell in cells]
    values = dict(zip(columns, [*cells, *[None] * len(columns)], strict=False))
    if all(map(is_blank, cells[len(columns) :])):
        return Row(line, values, raw=raw)
    values |= {f"({place + 1})": cells[place] for place in range(len(columns), len(cells))}
    error = f"{len(cells)} cells where {len(columns)} are expected. Quote text that holds the delimiter."
    return Row(line, values, error, raw)


def _plain_cell(cell: Any) -> Any:
    if cell is None or isinstance(cell, str | int | float):
        return cell
    return cell.isoformat() if hasattr(cell, "isoformat") else str(cell)
