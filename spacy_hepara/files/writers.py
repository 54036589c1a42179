"""Rows as JSON Lines, CSV and xlsx. Users' text stays text: no cell is run as a formula."""

import codecs
import csv
import gzip
import json
import re
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import Any, BinaryIO, cast

from ..errors import FileError
from .rows import Row, Table

Cells = Mapping[str, Any]

_KIND_OF_SUFFIX = {".xlsx": "xlsx", ".json": "json", ".jsonl": "json"}
_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_NUMBER = re.compile(r"[-+]?\d+(\.\d+)?")
_LONGEST_CELL = 32_767
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def write_lines(lines: Iterable[str], stream: BinaryIO, *, flush: bool = False) -> None:
    for line in lines:
        stream.write(f"{line}\n".encode("utf-8", "backslashreplace"))
        if flush:
            stream.flush()


def as_grid(rows: Iterable[tuple[Cells, Cells]], header: Sequence[str] = ()) -> Iterator[list[Any]]:
    """A header and the rows: the user's columns, then ours. Rows wait on disk until all columns are known."""
    theirs, ours = dict.fromkeys(header), {}
    with tempfile.TemporaryFile("w+", encoding="ascii") as spool:
        for given, added in rows:
            theirs.update(dict.fromkeys(given))
            ours.update(dict.fromkeys(added))
            spool.write(json.dumps([given, added]) + "\n")
        spool.seek(0)
        yield [*theirs, *(f"hepara_{name}" if name in theirs else name for name in ours)]
        for given, added in map(json.loads, spool):
            cells = [*map(given.get, theirs), *map(added.get, ours)]
            yield [to_json(cell) if isinstance(cell, dict | list) else cell for cell in cells]


def write_csv(grid: Iterable[list[Any]], stream: BinaryIO, delimiter: str = ",", *, verbatim: bool = False) -> None:
    """The byte order mark makes Excel read it as UTF-8."""
    stream.write(codecs.BOM_UTF8)
    writer = csv.writer(codecs.getwriter("utf-8")(stream, "backslashreplace"), delimiter=delimiter)
    writer.writerows(grid if verbatim else ([_inert(cell) for cell in cells] for cells in grid))


def _inert(cell: Any) -> Any:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) and not _NUMBER.fullmatch(cell) else cell


def write_xlsx(grid: Iterable[list[Any]], stream: BinaryIO) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet()

    def as_cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        if len(value) > _LONGEST_CELL:
            raise FileError(f"A cell of {len(value):,} characters is more than xlsx can hold. Write CSV or JSON Lines.")
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", value))
        cell.data_type = "s"
        return cell

    for cells in grid:
        sheet.append([as_cell(value) for value in cells])
    book.save(stream)


def check_like(table: Table, path: Path | None) -> None:
    kind = _KIND_OF_SUFFIX.get(Path(str(path).lower().removesuffix(".gz")).suffix)
    if path and kind != _KIND_OF_SUFFIX.get(f".{table.format}") and (kind or table.format == "xlsx"):
        raise FileError(f"{path} would hold {table.format}, as {table.name} does. Give it an extension to match.")


def write_like(table: Table, rows: Iterable[Row], stream: BinaryIO, path: Path) -> None:
    """The user's own rows, unchanged, in the format that they came in, gzipped if the name says so."""
    with gzip.GzipFile("", "wb", fileobj=stream, mtime=0) if path.suffix == ".gz" else nullcontext(stream) as target:
        _write_rows(table, rows, cast(BinaryIO, target))


def _write_rows(table: Table, rows: Iterable[Row], stream: BinaryIO) -> None:
    if table.format == "text":
        header = table.columns if table.has_header else []
        write_lines([*header, *(row.values[table.columns[0]] for row in rows)], stream)
    elif table.format == "json":
        write_lines([to_json([row.values if row.raw is None else row.raw for row in rows])], stream)
    elif table.format == "jsonl":
        write_lines((_json_line(row) for row in rows), stream)
    else:
        grid = [table.columns] * table.has_header + [row.raw for row in rows]
        if table.format == "xlsx":
            write_xlsx(grid, stream)
        else:
            write_csv(grid, stream, table.delimiter, verbatim=True)


def _json_line(row: Row) -> str:
    if row.raw is None:
        return to_json(row.values)
    return row.raw if row.error and "line" in row.values else to_json(row.raw)
