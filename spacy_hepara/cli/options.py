"""Options that several commands share."""

import gc
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    from spacy.language import Language

File = Annotated[
    str, typer.Argument(help="Text, CSV, TSV, xlsx, JSON or JSON Lines; - is standard input.", show_default=False)
]
Model = Annotated[str | None, typer.Option(help="A pipeline's folder or package, in place of the bundled one.")]
Format = Annotated[str | None, typer.Option("--format", help="text, jsonl, csv, xlsx or html.")]
Output = Annotated[Path | None, typer.Option("--output", "-o", help="A file to write; its extension picks the format.")]
Column = Annotated[str | None, typer.Option(help="The column's name, or its number from 1.")]
TimeZone = Annotated[str, typer.Option(help="The zone of times that carry no offset.")]
MonthFirst = Annotated[bool, typer.Option("--month-first", help="Read 03/04/2026 as the fourth of March.")]
Host = Annotated[str, typer.Option(help="The address to listen on. There is no password, so keep it local.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
Trees = Annotated[str | None, typer.Option(help="dependency, constituency or balanced.")]
Gpu = Annotated[int, typer.Option(min=-1, help="The GPU to use, from 0; -1 is none.")]
Subsumed = Annotated[bool, typer.Option("--subsumed", help="Also drop a row that a fuller one covers.")]
Within = Annotated[str | None, typer.Option(help="Compare only rows that have the same value in this column.")]
Threshold = Annotated[float | None, typer.Option(min=0.5, max=1, help="The score needed to drop a row.")]
Window = Annotated[float, typer.Option(min=0.01, help="The most hours between the two of a pair.")]
MinCosine = Annotated[float, typer.Option(min=0, max=1, help="How alike the two must look.")]


def load_pipeline(model: str | None, trees: str | None = None, gpu_id: int = -1) -> "Language":
    # Importing spaCy and torch makes half a million objects that stay, and each collection would visit them all.
    gc.disable()
    try:
        from ..pipeline.bundle import load, use_gpu

        use_gpu(gpu_id)
        nlp = load(model)
    finally:
        gc.freeze()
        gc.set_threshold(50_000)
        gc.enable()
    if trees:
        component(nlp, "hepara_paraphrase").encoder.trees = trees
    return nlp


def component(nlp: "Language", factory: str) -> Any:
    from ..pipeline.analysis import own_component

    return own_component(nlp, factory)
