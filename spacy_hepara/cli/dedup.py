"""hepara dedup"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files.destination import check_destination, open_destination
from ..files.rows import Row, Table
from ..files.table import read_table
from ..files.writers import check_like, write_like
from ..render.terminal import describe_match, printable
from .options import Column, File, Format, Gpu, Model, Output, Subsumed, Threshold, Within, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from ..apps.dedup import Decision


def dedup(
    file: File,
    subsumed: Subsumed = False,
    against: Annotated[
        str | None, typer.Option(help="Drop only the rows that repeat a row of this other file.")
    ] = None,
    within: Within = None,
    kept: Annotated[Path | None, typer.Option(help="Write the kept rows here, in the input's format.")] = None,
    dropped: Annotated[Path | None, typer.Option(help="Write the dropped rows here, in the input's format.")] = None,
    threshold: Threshold = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the match of each dropped row.")] = False,
    text_column: Column = None,
    model: Model = None,
    gpu_id: Gpu = -1,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Find the rows that repeat another (column text). Rows are numbered from 0."""
    report = Report(format_, output, [file, against, kept, dropped])
    check_destination(kept, [file, against, dropped])
    check_destination(dropped, [file, against])
    wanted = {"text": text_column} | ({"group": within} if within else {})
    table = read_table(file, wanted, keep_blank=True)
    check_like(table, kept)
    check_like(table, dropped)
    rows = list(table.rows)
    options: dict[str, Any] = {"subsumed": subsumed} | ({"threshold": threshold} if threshold else {})
    texts, options["groups"] = _texts_and_groups(table, rows)
    if against:
        other = read_table(against, wanted, keep_blank=True)
        other_rows = list(other.rows)
        options["against"], options["against_groups"] = _texts_and_groups(other, other_rows)
        for row in (row for row in other_rows if row.error):
            report.bad_row(other, row, row.error)

    from ..apps import dedup as job

    decisions = job.dedup(texts, nlp=load_pipeline(model, gpu_id=gpu_id), **options)
    for path, keep in ((kept, True), (dropped, False)):
        if path:
            with open_destination(path) as stream:
                write_like(
                    table, (row for row, found in zip(rows, decisions, strict=True) if found.keep == keep), stream, path
                )
    entries = (
        report.bad_row(table, row, row.error or found.error, keep=True, duplicate_of=None)
        if row.error or (found.error and text.strip())
        else _entry(number, row, found, explain)
        for number, (row, text, found) in enumerate(zip(rows, texts, decisions, strict=True))
    )
    report.write(entries, title="Repeated rows", columns=table.columns, page_parts=partial(_groups, decisions))
    typer.echo(f"Kept {sum(found.keep for found in decisions):,} of {len(rows):,} rows.", err=True)
    report.finish()


def _texts_and_groups(table: Table, rows: Sequence[Row]) -> tuple[list[str], list[str]]:
    """A bad row has no text, so it is kept and keeps no other out."""
    texts = [table.text(row, "text") for row in rows]
    groups = [table.text(row, "group").strip() for row in rows]
    return ["" if row.error else text for row, text in zip(rows, texts, strict=True)], groups


def _entry(number: int, row: Row, decision: "Decision", explain: bool) -> Entry:
    result = decision.comparison
    fields: dict[str, Any] = {"keep": decision.keep, "duplicate_of": decision.duplicate_of}
    fields |= {"relation": result and result.relation, "score": result and result.score, "keeper": result and result.a}

    def text() -> str:
        if result is None:
            return ""
        lines = [f"row {number} repeats row {decision.duplicate_of} (score {result.score:.2f})"]
        lines += [f"A, kept:    {printable(result.a)}", f"B, dropped: {printable(result.b)}"]
        return "\n".join([*lines, *(describe_match(result) if explain else []), ""])

    match = {"match": result and result.to_dict()["match"]} if explain else {}
    return Entry(fields | match, text, row=row)


def _groups(decisions: Sequence["Decision"], entries: Iterator[Entry]) -> Iterator[Any]:
    from ..render.html import comparison_html, group_html

    yield from (entry.html() for entry in entries if entry.html)
    groups = defaultdict(list)
    for number, decision in enumerate(decisions):
        if decision.comparison:
            groups[decision.duplicate_of].append((number, decision.comparison))
    yield group_html(f"{len(decisions)} rows, {sum(map(len, groups.values()))} dropped. In each pair, A is kept.")
    for keeper, members in groups.items():
        parts = [comparison_html(result, caption=f"row {number}", open_trees=False) for number, result in members]
        yield group_html(f"Row {keeper} is kept", parts=parts)
