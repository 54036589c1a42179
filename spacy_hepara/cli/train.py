"""hepara train"""

from pathlib import Path
from typing import Annotated

import typer

from ..files.destination import check_new_folder, new_folder
from ..files.labelled import read_labelled_pairs
from .options import Column, File, Gpu, Model, load_pipeline
from .report import Entry, Report


def train(
    pairs: File,
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder, which --model then takes.")],
    epochs: Annotated[int, typer.Option(min=1, help="Passes over the pairs.")] = 6,
    seed: int = 0,
    a_column: Column = None,
    b_column: Column = None,
    label_column: Column = None,
    model: Model = None,
    gpu_id: Gpu = -1,
    format_: Annotated[str | None, typer.Option("--format", help="text or jsonl, for the report.")] = None,
) -> None:
    """Adapt the pipeline to your own labelled pairs (columns a, b and label). Yes and no will do as labels."""
    report = Report(format_, None, [], ("text", "jsonl"))
    check_new_folder(output)
    labelled = list(read_labelled_pairs(pairs, {"a": a_column, "b": b_column, "label": label_column}))

    from ..training.adapt import adapt
    from ..training.evaluation import describe_figures

    nlp = load_pipeline(model, gpu_id=gpu_id)
    result = adapt(nlp, labelled, epochs=epochs, seed=seed)
    with new_folder(output) as folder:
        nlp.to_disk(folder)
    text = f"Held-back pairs, before:\n{describe_figures(result.before)}\n\n"
    text += f"After training on the other {result.trained_on}:\n"
    report.write([Entry(result._asdict(), lambda: text + describe_figures(result.after))])
    worse = result.after["paraphrase_acc"] < result.before["paraphrase_acc"]
    typer.echo(f"Saved to {output}." + " It did worse than before: check the labels, or add pairs." * worse, err=True)
