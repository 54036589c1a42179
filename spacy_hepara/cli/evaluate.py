"""hepara evaluate"""

from ..errors import FileError, TextError
from ..files.labelled import labelled_pair, read_labelled_table
from ..progress import progress
from .options import Column, File, Format, Model, Output, Trees, component, load_pipeline
from .report import Entry, Report


def evaluate(
    file: File,
    a_column: Column = None,
    b_column: Column = None,
    label_column: Column = None,
    trees: Trees = None,
    model: Model = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """Measure the verdicts against a file of labelled pairs (columns a, b and label)."""
    from ..training import evaluation

    report = Report(format_, output, [file], ("text", "jsonl", "csv", "xlsx"))
    table = read_labelled_table(file, {"a": a_column, "b": b_column, "label": label_column})
    rows = list(table.rows)
    pairs = [labelled_pair(table, row) for row in rows]
    judge = component(load_pipeline(model, trees), "hepara_paraphrase")
    judged = []
    results = progress(judge.try_many(pair[:2] for pair in pairs), "Comparing")
    for row, pair, result in zip(rows, pairs, results, strict=True):
        if row.error or isinstance(result, TextError):
            report.bad_row(table, row, row.error or result)
        else:
            judged.append((result, pair, row.values.get("kind")))
    if not judged:
        raise FileError(f"{table.name} has no labelled pair to measure.")
    figures = evaluation.evaluate(*zip(*judged, strict=True))
    report.write([Entry(figures, lambda: evaluation.describe_figures(figures))])
    report.finish()
