"""hepara stream"""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..batches import batches
from ..errors import FileError, TextError
from ..files.destination import check_destination
from ..files.rows import Row, Table
from ..files.source import STANDARD_INPUT
from ..files.spool import sorted_on_disk
from ..files.table import read_table
from ..files.times import ISRAEL, TimeReader
from ..progress import progress
from ..render.terminal import printable
from .options import Column, Format, Model, MonthFirst, Output, TimeZone, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from ..apps.story_store import Placement
    from ..apps.stream import Item, StoryStream


def stream(
    file: Annotated[
        str | None, typer.Argument(help="Columns title and published; - follows standard input.", show_default=False)
    ] = None,
    feed: Annotated[
        list[str] | None, typer.Option(help="A feed to follow, or a file that lists feeds. May be repeated.")
    ] = None,
    every: Annotated[float, typer.Option(min=0, help="Seconds between polls of the feeds; 0 polls once.")] = 300,
    state: Annotated[Path | None, typer.Option(help="An SQLite file to resume from and to keep up to date.")] = None,
    window: Annotated[float, typer.Option(min=0.01, help="Hours for which an item can be joined.")] = 72,
    timezone: TimeZone = ISRAEL,
    month_first: MonthFirst = False,
    title_column: Column = None,
    published_column: Column = None,
    model: Model = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Tell which items open a story, and what each later one adds."""
    if bool(file) == bool(feed):
        raise typer.BadParameter("Give either FILE or --feed.")
    report = Report(format_, output, [file, state])
    if feed and every and (output or report.format not in ("text", "jsonl")):
        raise typer.BadParameter(
            "Following feeds never ends, so it writes text or jsonl to standard output. Or give --every 0."
        )
    check_destination(state, [file])
    read_time = TimeReader(timezone, month_first=month_first)
    table = (
        read_table(
            file, {"title": title_column, "published": published_column, "source": None, "clock": None}, live=True
        )
        if file
        else None
    )

    from ..apps.stream import StoryStream

    with StoryStream(load_pipeline(model), state=state, window_hours=window) as stories:
        if table is None:
            entries = _from_feeds(stories, feed or [], every, read_time, report)
        else:
            entries = _from_table(stories, table, file == STANDARD_INPUT, read_time, report)
        columns = table.columns if table else ()
        report.write(entries, title="Stories", columns=columns, page_parts=_timeline, live=True)
    report.finish()


def _from_table(
    stories: "StoryStream", table: Table, live: bool, read_time: TimeReader, report: Report
) -> Iterator[Entry]:
    """A file is taken in time order and answered in its own. Standard input is taken as it comes."""

    def timed(row: Row) -> float:
        try:
            return read_time(table.time(row))
        except FileError as error:
            row.error = row.error or str(error)
            return 0.0

    def placed(rows: Iterable[tuple[int, float, Row]]) -> Iterator[tuple[int, tuple[Row, "Item", Any]]]:
        for batch in batches(rows, 1 if live else 256, lambda _: 0):
            items = [
                stories.item(table.text(row, "title"), moment, table.text(row, "source")) for _, moment, row in batch
            ]
            results = iter(
                stories.place([item for item, (_, _, row) in zip(items, batch, strict=True) if not row.error])
            )
            for item, (number, _, row) in zip(items, batch, strict=True):
                yield number, (row, item, row.error or next(results))

    rows = ((number, timed(row), row) for number, row in enumerate(table.rows))
    if live:
        done: Iterable[tuple[Row, Item, Any]] = (result for _, result in placed(rows))
    else:
        done = sorted_on_disk(placed(progress(sorted_on_disk((row[1], row) for row in rows), "Following")))
    for row, item, result in done:
        yield (
            report.bad_row(table, row, result)
            if isinstance(result, str | TextError)
            else _entry(item, result, row, read_time)
        )


def _from_feeds(
    stories: "StoryStream", names: list[str], every: float, read_time: TimeReader, report: Report
) -> Iterator[Entry]:
    from ..corpus.collect import poll_all
    from ..corpus.feeds import list_feeds

    feeds = list_feeds(names)
    while True:
        headlines = []
        for found in poll_all(feeds):
            if isinstance(found, FileError):
                report.warn(str(found))
            else:
                headlines += found
        for headline in sorted(headlines, key=lambda headline: headline.time):
            item = stories.feed_item(headline.title, headline.time, f"{headline.source} {headline.identity}")
            if not stories.store.is_delivered(item.key):
                (result,) = stories.place([item])
                if not isinstance(result, TextError):
                    yield _entry(item, result, Row(0, headline.columns(read_time.zone)), read_time)
                    stories.store.mark_delivered(item.key)
        if not every:
            return
        time.sleep(every)


def _entry(item: "Item", placement: "Placement", row: Row, read_time: TimeReader) -> Entry:
    when = f"{datetime.fromtimestamp(item.time, read_time.zone):%Y-%m-%d %H:%M}"
    added = " | ".join(item.title[start:end] for start, end in placement.adds)
    fields = {"story": placement.story, "first": placement.first, "adds": placement.adds}

    def text() -> str:
        line = (
            f"{when}  {'NEW story' if placement.first else 'story'} {placement.story}, title: {printable(item.title)}"
        )
        return line if placement.first or not added else f"{line}\n    adds: {printable(added)}"

    timeline_line = (when, item.title, [] if placement.first else placement.adds)
    return Entry(fields, text, lambda: timeline_line, lambda: fields | {"adds": added}, row)


def _timeline(entries: Iterable[Entry]) -> Iterator[Any]:
    from ..render.html import group_html

    stories = defaultdict(list)
    for entry in entries:
        if entry.html and "story" in entry.fields:
            stories[entry.fields["story"]].append(entry.html())
        elif entry.html:
            yield entry.html()
    for story, lines in sorted(stories.items()):
        yield group_html(f"Story {story}", sorted(lines, key=lambda line: line[0]))
