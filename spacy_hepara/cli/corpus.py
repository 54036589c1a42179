"""hepara corpus"""

import time
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import FileError
from ..extras import needs_extra
from ..files.destination import check_destination
from ..files.table import read_table
from ..files.times import ISRAEL, TimeReader
from ..render.terminal import describe, printable
from .options import (
    Column,
    File,
    Format,
    Gpu,
    Host,
    MinCosine,
    Model,
    MonthFirst,
    Output,
    Port,
    TimeZone,
    Window,
    load_pipeline,
)
from .report import Entry, Report

if TYPE_CHECKING:
    from ..corpus.agreement import Agreement
    from ..corpus.feeds import Headline
    from ..corpus.mine import MinedPair

app = typer.Typer(
    help="Build a corpus: collect headlines, mine pairs, label them, measure agreement.", no_args_is_help=True
)


@app.command()
def collect(
    database: Annotated[Path, typer.Option("--db", help="The SQLite file to add headlines to.")],
    feeds: Annotated[
        list[str] | None, typer.Argument(help="URLs, feed files or lists of them; by default a starter list.")
    ] = None,
    every: Annotated[float, typer.Option(min=0, help="Seconds between polls; 0 polls once.")] = 0,
) -> None:
    """Poll RSS and Atom feeds for headlines."""
    from ..corpus import collect as job
    from ..corpus.feeds import STARTER_FEEDS, list_feeds

    report, listed = Report(None, None, []), list_feeds(feeds or [str(STARTER_FEEDS)])
    while True:
        for feed, outcome in zip(listed, job.collect(listed, database), strict=True):
            if isinstance(outcome, FileError):
                report.warn(str(outcome))
            else:
                typer.echo(
                    f"{feed.source}: {'left alone for now, after failing' if feed.failures else f'{outcome} new'}",
                    err=True,
                )
        if not every:
            return report.finish()
        time.sleep(every)


@app.command()
def mine(
    file: Annotated[str, typer.Argument(help="A file from collect, or columns title, published and source.")],
    window: Window = 48,
    min_cosine: MinCosine = 0.5,
    timezone: TimeZone = ISRAEL,
    month_first: MonthFirst = False,
    title_column: Column = None,
    published_column: Column = None,
    source_column: Column = None,
    model: Model = None,
    gpu_id: Gpu = -1,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Find candidate pairs across outlets, by time and similarity."""
    from ..corpus import mine as job
    from ..corpus.collect import is_collection, read_collection

    report, read_time = Report(format_, output, [file]), TimeReader(timezone, month_first=month_first)
    wanted = {"title": title_column, "published": published_column, "source": source_column, "clock": None}
    headlines = list(read_collection(file) if is_collection(file) else _read_headlines(file, wanted, read_time, report))
    pairs = job.mine(headlines, nlp=load_pipeline(model, gpu_id=gpu_id), window_hours=window, least_cosine=min_cosine)
    report.write((_mined(pair, read_time) for pair in pairs), title="Candidate pairs")
    report.finish()


def _read_headlines(
    file: str, wanted: dict[str, str | None], read_time: TimeReader, report: Report
) -> Iterator["Headline"]:
    from ..corpus.feeds import Headline

    table = read_table(file, wanted)
    for row in table.rows:
        try:
            headline = Headline(table.text(row, "source"), "", table.text(row, "title"), "", read_time(table.time(row)))
        except FileError as error:
            row.error = row.error or str(error)
        if row.error:
            report.bad_row(table, row, row.error)
        else:
            yield headline


def _mined(pair: "MinedPair", read_time: TimeReader) -> Entry:
    from ..render.html import comparison_html

    result = pair.comparison
    fields = pair.columns(read_time.zone)
    return Entry(fields, lambda: describe(result) + "\n", partial(comparison_html, result, open_trees=False))


@app.command()
def annotate(
    pairs: File,
    labels: Annotated[Path, typer.Option("--db", help="The SQLite file that keeps the labels of all judges.")],
    judge: Annotated[str, typer.Option(help="Who is labelling. The page asks, if this is not given.")] = "",
    host: Host = "127.0.0.1",
    port: Port = 8000,
    a_column: Column = None,
    b_column: Column = None,
) -> None:
    """Label pairs (columns a and b) in a local page, by keyboard."""
    with needs_extra("serve"):
        from ..server.annotation import annotation_routes
        from ..server.app import make_app, run_server
    from ..corpus.labels import LabelStore

    check_destination(labels, [pairs])
    table = read_table(pairs, {"a": a_column, "b": b_column})
    texts = []
    for row in table.rows:
        texts.append((table.text(row, "a"), table.text(row, "b")))
        if row.error or not all(text.strip() for text in texts[-1]):
            raise FileError(f"{table.name}, line {row.line}: {row.error or 'a text is empty.'}")
    if not texts:
        raise FileError(f"{table.name} has no pairs.")
    with closing(LabelStore(labels)) as store:
        run_server(make_app(annotation_routes(list(dict.fromkeys(texts)), store, judge), host), host, port)


@app.command()
def agree(
    labels: Annotated[list[Path], typer.Argument(help="One or more files from annotate.", show_default=False)],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Where to write the agreed pairs, for training.")
    ] = None,
    format_: Annotated[str | None, typer.Option("--format", help="text or jsonl, for the report.")] = None,
) -> None:
    """Measure how far the judges agree, and write the pairs that they agree on."""
    from ..corpus.agreement import agreement
    from ..corpus.labels import LabelStore

    report, pairs = (
        Report(format_, None, [], ("text", "jsonl")),
        Report(None, output, labels, ("jsonl", "csv", "xlsx")),
    )
    judgements = []
    for path in labels:
        with closing(LabelStore(path, must_exist=True)) as store:
            judgements += store.judgements()
    found = agreement(judgements)
    if output:
        pairs.write(Entry(pair, str) for pair in found.pairs)
    figures: dict[str, Any] = {name: getattr(found, name) for name in ("agree", "mismatch", "disagree", "judged_once")}
    kappas = [{"judges": list(judges), "kappa": kappa} for judges, kappa in found.kappas.items()]
    report.write([Entry(figures | {"kappas": kappas}, partial(_agreement_text, figures, found))])


def _agreement_text(figures: dict[str, int], found: "Agreement") -> str:
    lines = [f"{name.replace('_', ' '):<12}{count}" for name, count in figures.items()]
    for (first, second), kappa in found.kappas.items():
        lines.append(
            printable(f"kappa       {'undefined' if kappa is None else f'{kappa:.2f}'} for {first} and {second}")
        )
    return "\n".join(lines)
