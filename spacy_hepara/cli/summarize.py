"""hepara summarize"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..files.documents import read_paragraphs
from ..render.terminal import describe, printable
from .options import Column, Format, Model, Output, load_pipeline
from .report import Entry, Report

if TYPE_CHECKING:
    from ..apps.summarize import Sentence


def summarize(
    files: Annotated[list[str], typer.Argument(help="Documents; - is standard input.", show_default=False)],
    explain: Annotated[bool, typer.Option("--explain", help="Also list what was left out, and why.")] = False,
    lines: Annotated[bool, typer.Option("--lines", help="A line's end also ends a sentence.")] = False,
    text_column: Column = None,
    model: Model = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Print documents without the sentences that repeat others, keeping the fuller of two."""
    report = Report(format_, output, files)
    documents = [
        "\n\n".join(read_paragraphs(file, report.bad_row, by_lines=lines, column=text_column)) for file in files
    ]

    from ..apps import summarize as job

    sentences = job.summarize(documents, nlp=load_pipeline(model))
    if report.format in ("text", "html"):
        report.write(_prose(sentences, explain), title="Summary")
    else:
        report.write(Entry(_fields(sentence, files), str) for sentence in sentences)
    report.finish()


def _fields(sentence: "Sentence", files: Sequence[str]) -> dict[str, Any]:
    decision = sentence.decision
    where = {"file": files[sentence.document], "text": sentence.text}
    why = {"duplicate_of": decision.duplicate_of, "relation": decision.comparison and decision.comparison.relation}
    return where | {"keep": decision.keep} | why


def _prose(sentences: Sequence["Sentence"], explain: bool) -> Iterator[Entry]:
    from ..render.html import comparison_html, group_html

    kept = (sentence for sentence in sentences if sentence.decision.keep)
    for _, group in groupby(kept, key=lambda sentence: (sentence.document, sentence.paragraph)):
        text = printable(" ".join(sentence.text for sentence in group))
        yield Entry({}, partial(str, f"{text}\n"), partial(group_html, "", [("", text, [])]))
    caption = "Left out B, since A says it"
    for result in (sentence.decision.comparison for sentence in sentences if explain):
        if result:
            html = partial(comparison_html, result, caption=caption, open_trees=False)
            yield Entry({}, partial(str, f"{caption}: {describe(result)}\n"), html)
