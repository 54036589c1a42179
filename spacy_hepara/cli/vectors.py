"""hepara vectors"""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from ..errors import FileError
from ..extras import needs_extra
from ..files.destination import check_destination, new_folder, open_destination
from ..files.documents import read_paragraphs
from ..files.writers import write_lines
from .options import Format, Model, Output, component, load_pipeline
from .report import Entry, Report

app = typer.Typer(help="Word vectors: look into them, export them, or train your own.", no_args_is_help=True)


@app.command()
def similar(
    word: str,
    count: Annotated[int, typer.Option("--count", "-n", min=1, help="How many words.")] = 10,
    model: Model = None,
    format_: Format = None,
    output: Output = None,
) -> None:
    """List the words nearest to a word, which may be one never seen."""
    report = Report(format_, output, [], ("text", "jsonl", "csv", "xlsx"))
    nearest = component(load_pipeline(model), "hepara_vectors").most_similar(word, n=count)
    line = "{:.3f}  {}".format
    report.write(
        Entry({"word": other, "cosine": round(cosine, 4)}, partial(line, cosine, other)) for other, cosine in nearest
    )


@app.command()
def export(
    output: Annotated[Path, typer.Option("--output", "-o", help="A .txt or .vec file, or a folder.")],
    format_: Annotated[str | None, typer.Option("--format", help="word2vec or spacy.")] = None,
    model: Model = None,
) -> None:
    """Write the vectors as word2vec text, or as a folder for `spacy train --paths.vectors`."""
    kind = format_ or ("word2vec" if output.suffix else "spacy")
    if kind not in ("word2vec", "spacy"):
        raise FileError(f"This command cannot write {kind}. Choose with --format: word2vec, spacy.")
    vectors = component(load_pipeline(model), "hepara_vectors")
    if kind == "word2vec":
        check_destination(output, [])
        with open_destination(output) as stream:
            write_lines(vectors.word2vec_lines(), stream)
    else:
        with new_folder(output) as folder:
            vectors.as_plain_pipeline().to_disk(folder)


@app.command()
def train(
    files: Annotated[list[str], typer.Argument(help="Raw text, a sentence or a paragraph a line.", show_default=False)],
    output: Annotated[Path, typer.Option("--output", "-o", help="A folder. Name it again to resume.")],
    width: Annotated[int, typer.Option(min=2, max=1000, help="Dimensions.")] = 100,
    vocabulary: Annotated[
        int, typer.Option(min=2, max=100_000, help="The size that the vocabulary grows to.")
    ] = 100_000,
    epochs: Annotated[int, typer.Option(min=1, help="Passes at the full vocabulary.")] = 3,
    seed: int = 0,
    model: Model = None,
) -> None:
    """Train vectors on your own text with the thesis's ranking loss. The folder is one that --model takes."""
    with needs_extra("train"):
        from ..training.vectors.own import train_on_own_text

    report = Report(None, None, [])
    lines = (line for file in files for line in read_paragraphs(file, report.bad_row, by_lines=True))
    segmenter = component(load_pipeline(model), "hepara_segmenter")
    train_on_own_text(files, lines, segmenter, output, width=width, vocabulary=vocabulary, epochs=epochs, seed=seed)
    typer.echo(f"Saved to {output}. Try: hepara vectors similar WORD --model {output}", err=True)
    report.finish()
