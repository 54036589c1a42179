"""hepara thesaurus"""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from ..files.table import read_table
from ..limits import check_text
from ..render.terminal import printable
from .options import Column, File, Model, Output, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from ..apps.thesaurus import Synonyms


def thesaurus(
    file: File,
    min_count: Annotated[int, typer.Option(min=1, help="In how many texts each must stand for the other.")] = 1,
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="Leave out entries below this.")] = 0.5,
    text_column: Column = None,
    model: Model = None,
    format_: Annotated[str | None, typer.Option("--format", help="text, solr, jsonl, csv or xlsx.")] = None,
    output: Output = None,
) -> None:
    """List the words and phrases that stand in for each other in a file's paraphrases (column text)."""
    report = Report(format_, output, [file], ("text", "solr", "jsonl", "csv", "xlsx"))
    table = read_table(file, {"text": text_column})
    texts = []
    for row in table.rows:
        text = table.text(row, "text")
        if error := row.error or check_text(text):
            report.bad_row(table, row, error)
        else:
            texts.append(text)

    from ..apps import thesaurus as job

    found = job.thesaurus(texts, nlp=load_pipeline(model), min_count=min_count)
    view = job.solr_line if report.format == "solr" else _text
    report.write(Entry(_fields(entry), partial(view, entry)) for entry in found if entry.confidence >= min_confidence)
    report.finish()


def _fields(entry: "Synonyms") -> dict:
    names = ("first", "second", "count", "confidence")
    return {name: getattr(entry, name) for name in names} | {
        "example_a": entry.example[0],
        "example_b": entry.example[1],
    }


def _text(entry: "Synonyms") -> str:
    return printable(f"confidence {entry.confidence:.2f}  count {entry.count:<3}  A: {entry.first}   B: {entry.second}")
