"""hepara compare"""

from collections.abc import Iterator
from itertools import tee
from typing import Annotated, Any

import typer

from ..comparison import Comparison
from ..errors import TextError
from ..files.rows import Row, Table
from ..files.table import read_table
from ..limits import check_text
from ..progress import progress
from ..render.phrases import joined_links
from ..render.terminal import describe
from .options import Column, Format, Gpu, Model, Output, Trees, component, load_pipeline
from .report import Entry, Report


def compare(
    a: Annotated[str | None, typer.Argument(help="The first text.", show_default=False)] = None,
    b: Annotated[str | None, typer.Argument(help="The second text.", show_default=False)] = None,
    pairs: Annotated[str | None, typer.Option(help="A file with columns a and b; - is standard input.")] = None,
    a_column: Column = None,
    b_column: Column = None,
    trees: Trees = None,
    model: Model = None,
    gpu_id: Gpu = -1,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Say whether two texts, or the two of each row in a file, mean the same, and show the match."""
    if (a is None or b is None) if pairs is None else a is not None:
        raise typer.BadParameter("Give either two texts, each in quotes, or --pairs FILE.")
    report = Report(format_, output, [pairs])
    if pairs is None:
        if error := check_text(a or "") or check_text(b or ""):
            raise error
        judge = component(load_pipeline(model, trees, gpu_id), "hepara_paraphrase")
        report.write([_entry(judge.compare(a, b), None)], title="Comparison")
        return
    table = read_table(pairs, {"a": a_column, "b": b_column})
    judge = component(load_pipeline(model, trees, gpu_id), "hepara_paraphrase")
    report.write(_entries(table, judge, report), title="Comparisons", columns=table.columns)
    report.finish()


def _entries(table: Table, judge: Any, report: Report) -> Iterator[Entry]:
    rows, ahead = tee(progress(table.rows, "Comparing"))
    results = judge.try_many((table.text(row, "a"), table.text(row, "b")) for row in ahead)
    for result, row in zip(results, rows, strict=True):
        if row.error or isinstance(result, TextError):
            yield report.bad_row(table, row, row.error or result)
        else:
            yield _entry(result, row)


def _entry(result: Comparison, row: Row | None) -> Entry:
    def html() -> Any:
        from ..render.html import comparison_html

        return comparison_html(result, caption=f"line {row.line}" if row else "", open_trees=row is None)

    def cells() -> dict[str, Any]:
        texts = {} if row else {"a": result.a, "b": result.b}
        verdict = {name: getattr(result, name) for name in ("label", "relation", "score", "similarity", "exact")}
        return texts | verdict | match_cells(result)

    return Entry(result.to_dict(), lambda: describe(result) + ("\n" if row else ""), html, cells, row)


def match_cells(result: Comparison) -> dict[str, str]:
    """A spreadsheet has no use for offsets, so it gets the words."""
    found: dict[str, list[str]] = {"matched": [], "conflicts": [], "only_a": [], "only_b": []}
    for link in joined_links(result):
        a, b = result.phrases(link)
        if link.kind == "extra":
            found["only_a" if a else "only_b"].append(a or b)
        else:
            found["matched" if link.kind == "match" else "conflicts"].append(a if a == b else f"{a} ↔ {b}")
    return {name: " | ".join(phrases) for name, phrases in found.items()}
