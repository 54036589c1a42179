"""Options that several commands share."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ..errors import ModelError

if TYPE_CHECKING:
    from spacy.language import Language

File = Annotated[
    str,
    typer.Argument(help="Text, CSV, TSV, xlsx, JSON or JSON Lines; - is standard input.", show_default=False),
]
Model = Annotated[
    str | None, typer.Option(help="A pipeline's folder or package, in place of the bundled one.")
]
Format = Annotated[str | None, typer.Option("--format", help="text, jsonl, csv, xlsx or html.")]
Output = Annotated[
    Path | None, typer.Option("--output", "-o", help="A file to write; its extension picks the format.")
]
Column = Annotated[str | None, typer.Option(help="The column's name, or its number from 1.")]
Trees = Annotated[str | None, typer.Option(help="dependency, constituency or balanced.")]


def load_pipeline(model: str | None, trees: str | None = None) -> "Language":
    from ..pipeline.bundle import load

    nlp = load(model)
    if trees:
        component(nlp, "hepara_paraphrase").encoder.trees = trees
    return nlp


def component(nlp: "Language", factory: str) -> Any:
    for name, found in nlp.components:
        if nlp.get_pipe_meta(name).factory == factory:
            return found
    raise ModelError(f"This pipeline has no {factory}. Choose another with --model.")
