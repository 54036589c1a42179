"""hepara search"""

from collections.abc import Iterator
from functools import partial
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import TextError
from ..files.destination import check_destination
from ..files.rows import Row, Table
from ..files.table import read_table
from ..progress import progress
from ..render.terminal import describe_match, headline, printable
from .compare import match_cells
from .options import Column, Format, Model, Output, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from ..apps.search import Hit, SearchIndex


def search(
    queries: Annotated[
        str | None, typer.Argument(help="A file of queries; - is standard input.", show_default=False)
    ] = None,
    entries: Annotated[str | None, typer.Option("--in", help="A file of entries (column text).")] = None,
    index: Annotated[Path | None, typer.Option(help="A saved index. Entries from --in are added to it.")] = None,
    count: Annotated[int, typer.Option("--count", "-n", min=1, max=100, help="The most entries for a query.")] = 1,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="How likely an entry must be to agree.")] = 0.5,
    query_column: Column = None,
    text_column: Column = None,
    model: Model = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Give each query the entries that say the same, or "no match"."""
    if sum(map(bool, (queries, entries, index))) < 2:
        raise typer.BadParameter("Give QUERIES with --in FILE or --index FILE, or --in with --index to build an index.")
    report = Report(format_, output, [queries, entries, index])
    check_destination(index, [queries, entries])
    asked = read_table(queries, {"query": query_column}) if queries else None
    table = read_table(entries, {"text": text_column}) if entries else None

    from ..apps.search import SearchIndex

    nlp = load_pipeline(model)
    found = SearchIndex.load(index, nlp) if index and (index.exists() or not table) else SearchIndex(nlp)
    if table:
        _add(found, table, report)
        if index:
            found.save(index)
            typer.echo(f"{index} holds {len(found):,} entries.", err=True)
    if asked:
        report.write(_answers(found, asked, report, count, threshold), title="Search", columns=asked.columns)
    report.finish()


def _add(index: "SearchIndex", table: Table, report: Report) -> None:
    rows = [(row, table.text(row, "text")) for row in table.rows]
    errors = index.add(["" if row.error else text for row, text in rows], [row.values for row, _ in rows])
    for place, error in errors.items():
        report.bad_row(table, rows[place][0], rows[place][0].error or error)


def _answers(index: "SearchIndex", table: Table, report: Report, count: int, threshold: float) -> Iterator[Entry]:
    rows, ahead = tee(progress(table.rows, "Searching"))
    answers = index.search((table.text(row, "query") for row in ahead), count=count, threshold=threshold)
    for hits, row in zip(answers, rows, strict=True):
        if row.error or isinstance(hits, TextError):
            yield report.bad_row(table, row, row.error or hits, hits=[])
        else:
            yield _entry(table.text(row, "query"), hits, row)


def _entry(query: str, hits: list["Hit"], row: Row) -> Entry:
    fields = {"hits": [{"entry": hit.entry, "columns": hit.columns, **hit.comparison.to_dict()} for hit in hits]}
    return Entry(fields, partial(_text, query, hits), partial(_html, query, hits), partial(_cells, hits), row)


def _text(query: str, hits: list["Hit"]) -> str:
    lines = [f"A, query: {printable(query)}", *([] if hits else ["no match"])]
    for hit in hits:
        result = hit.comparison
        lines += [f"B, entry {hit.entry}: {printable(result.b)}", f"  {headline(result)}", *describe_match(result)]
        lines += [printable(f"  {name}: {value}") for name, value in hit.columns.items() if value != result.b]
    return "\n".join([*lines, ""])


def _html(query: str, hits: list["Hit"]) -> Any:
    from ..render.html import comparison_html, group_html

    parts = []
    for hit in hits:
        parts.append(comparison_html(hit.comparison, caption=f"entry {hit.entry}", open_trees=False))
        parts.append(group_html("", [(str(name), str(value), []) for name, value in hit.columns.items()]))
    return group_html("Query" if hits else "No match", [("", query, [])], parts)


def _cells(hits: list["Hit"]) -> dict[str, Any]:
    cells: dict[str, Any] = {"found": bool(hits)}
    for rank, hit in enumerate(hits, start=1):
        result = hit.comparison
        own = {
            **hit.columns,
            "entry": hit.entry,
            "relation": result.relation,
            "score": result.score,
            **match_cells(result),
        }
        cells |= {f"hit{rank}_{name}": value for name, value in own.items()}
    return cells
