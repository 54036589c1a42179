"""A command's results in the format that the user asked for, with bad rows reported and kept in place."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, BinaryIO

import typer

from ..errors import FileError
from ..files.destination import check_destination, open_destination
from ..files.rows import Row, Table
from ..files.writers import as_grid, to_json, write_csv, write_lines, write_xlsx
from ..render.terminal import printable

FORMATS = ("text", "jsonl", "csv", "xlsx", "html")
_FORMAT_OF_SUFFIX = {".txt": "text", ".ndjson": "jsonl", ".htm": "html", ".ptb": "penn"}


@dataclass(slots=True)
class Entry:
    """One result. Its views are made only if asked for."""

    fields: dict[str, Any]
    text: Callable[[], str]
    html: Callable[[], Any] | None = None
    cells: Callable[[], dict[str, Any]] | None = None
    row: Row | None = None


class Report:
    def __init__(
        self,
        name: str | None,
        output: Path | None,
        inputs: Sequence[str | Path | None],
        formats: Sequence[str] = FORMATS,
    ) -> None:
        if name is None and output is not None and output.suffix:
            name = _FORMAT_OF_SUFFIX.get(output.suffix.lower(), output.suffix[1:].lower())
            name = formats[0] if name == "text" else name
        self.format, self.output, self.bad_rows = (name or formats[0]).lower(), output, 0
        if self.format not in formats and not (self.format in ("json", "tsv") and "csv" in formats):
            raise FileError(f"This command cannot write {self.format}. Choose with --format: {', '.join(formats)}.")
        if self.format == "xlsx" and output is None and sys.stdout.isatty():
            raise FileError("xlsx is not for the screen. Name a file with --output.")
        check_destination(output, inputs)

    def warn(self, message: str) -> None:
        """The work goes on, but the exit status will say that part of it failed."""
        self.bad_rows += 1
        typer.echo(printable(message), err=True)

    def bad_row(self, table: Table, row: Row, error: object, **fields: Any) -> Entry:
        message = f"{'item' if table.format == 'json' else 'line'} {row.line}: {error}"
        self.warn(f"{table.name}, {message}")

        def html() -> Any:
            from ..render.html import group_html

            return group_html(message, error=True)

        return Entry({**fields, "error": str(error)}, lambda: f"error on {printable(message)}", html, row=row)

    def write(
        self,
        entries: Iterable[Entry],
        *,
        title: str = "",
        columns: Sequence[str] = (),
        page_parts: Callable[[Iterable[Entry]], Iterable[Any]] | None = None,
        live: bool = False,
    ) -> None:
        with open_destination(self.output) as stream:
            if self.format == "jsonl":
                write_lines(map(_json_line, entries), stream, flush=live)
            elif self.format == "json":
                write_lines(["[", ",\n".join(map(_json_line, entries)), "]"], stream)
            elif self.format in ("csv", "tsv", "xlsx"):
                grid = as_grid(map(_cells, entries), columns)
                if self.format == "xlsx":
                    write_xlsx(grid, stream)
                else:
                    write_csv(grid, stream, "," if self.format == "csv" else "\t")
            elif self.format == "html":
                from ..render.html import page

                parts = page_parts(entries) if page_parts else (entry.html() for entry in entries if entry.html)
                stream.writelines(chunk.encode("utf-8", "replace") for chunk in page(title, parts))
            else:
                self._write_text((text for entry in entries if (text := entry.text())), stream, live)

    def _write_text(self, texts: Iterator[str], stream: BinaryIO, live: bool) -> None:
        if self.output is None and sys.stdout.isatty():
            for text in texts:
                print(text)  # in the console's own encoding
        else:
            write_lines(texts, stream, flush=live)

    def finish(self) -> None:
        if self.bad_rows:
            typer.echo(f"{self.bad_rows} could not be done; the rest were.", err=True)
            raise typer.Exit(1)


def _json_line(entry: Entry) -> str:
    return to_json(entry.fields if entry.row is None else {**entry.fields, "input": entry.row.values})


def _cells(entry: Entry) -> tuple[dict[str, Any], dict[str, Any]]:
    return {} if entry.row is None else entry.row.values, entry.cells() if entry.cells else entry.fields
