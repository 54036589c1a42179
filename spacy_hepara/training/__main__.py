"""The steps of project.yml: `python -m spacy_hepara.training STEP`."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import typer

from ..command import run

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False)
ASSETS = Path("assets")


@app.command()
def fetch(
    data: Path,
    size: float = 1.0,
    sources: Path = ASSETS / "sources.csv",
    mirror: str | None = None,
    into: Path = ASSETS,
) -> None:
    """Download the public data if DATA is the assets folder; otherwise only check it."""
    from . import fetch as download

    if data.resolve() == into.resolve():
        download.fetch(download.read_sources(sources), data, wikipedia_words=round(size * 8_000_000), mirror=mirror)
    else:
        download.check(download.read_sources(sources), data)


@app.command()
def prepare(data: Path, work: Path, treebanks: str = "wiki,knesset,htb", size: float = 1.0) -> None:
    """Convert the treebanks, gather the raw text and join our labels to their headlines."""
    from .headlines import prepare_pairs, read_headlines, training_headlines
    from .prepare import prepare_text, prepare_treebanks

    corpus = work / "corpus"
    headlines = read_headlines(data)
    prepare_treebanks(data, corpus, treebanks.split(","), size)
    prepare_pairs(headlines, ASSETS, corpus, size)
    prepare_text(data, corpus, training_headlines(headlines), size)


@app.command()
def train(config: Path, work: Path, size: float = 1.0, gpu_id: int = -1) -> None:
    """Run `spacy train` on a config, into a folder of the same name."""
    from .fit import fit

    fit(config, work / config.stem, work, size, gpu_id)


@app.command(context_settings={"ignore_unknown_options": True})
def together(steps: list[str]) -> None:
    """Run several of these steps at once, given with a + between them."""
    from .together import run_together

    run_together(steps)


@app.command()
def segment_text(work: Path) -> None:
    """Segment the raw text and count its words."""
    import spacy

    from .vectors.corpus import segment_corpus

    segmenter: Any = spacy.load(work / "segmenter" / "model-best").get_pipe("hepara_segmenter")
    with (work / "corpus" / "raw.txt").open(encoding="utf-8") as lines:
        segment_corpus(lines, segmenter, work / "vectors")


@app.command()
def rank_words(work: Path) -> None:
    """Train word vectors with the thesis's ranking loss."""
    from .vectors.ranking import CHECKPOINT, train_ranking

    folder = work / "vectors"
    train_ranking(folder).save(folder / "ranking.npz")
    (folder / CHECKPOINT).unlink()


@app.command()
def ask_teacher(data: Path, work: Path, teacher: str = "sentence-transformers/LaBSE", size: float = 1.0) -> None:
    """Get the teacher's vectors for the commonest words and for those of the word lists."""
    from .vectors.teacher import embed_words, words_to_teach

    folder = work / "vectors"
    cache = folder / f"{Path(teacher).name}.npz"
    embed_words(words_to_teach(folder, data / "lexical", size), teacher, cache).save(folder / "teacher.npz")


@app.command()
def build_table(data: Path, work: Path, size: float = 1.0) -> None:
    """Blend the word vectors and fit the n-gram table to them."""
    from .vectors.blend import blend
    from .vectors.corpus import Counts
    from .vectors.ngrams import ROWS, fit_table, vectors_pipeline

    counts = Counts.load(work / "vectors")
    table = fit_table(blend(work, data / "lexical"), counts, rows=round(ROWS * size**0.5))
    vectors_pipeline(table, counts).to_disk(work / "vectors" / "table")


@app.command()
def parse_treebank(work: Path) -> None:
    """Let the teacher add trees to the training sentences that have only tags."""
    from .silver import add_trees

    corpus = work / "corpus"
    add_trees(work / "syntax-teacher" / "model-best", corpus / "treebank-train.spacy", corpus / "treebank-parsed.spacy")


@app.command()
def constituency(data: Path, work: Path, size: float = 1.0, gpu_id: int = -1) -> None:
    """Train the constituency parser, if there is a treebank for it."""
    from .fit import fit
    from .phrase_trees import MISSING_TREEBANK, has_treebank, prepare_phrase_trees

    if not has_treebank(data):
        message = MISSING_TREEBANK.format(folder=data / "constituency")
        typer.echo(f"{message} The pipeline will be built without hepara_constituency.", err=True)
        shutil.rmtree(work / "constituency", ignore_errors=True)
        return
    prepare_phrase_trees(data, work / "corpus", size)
    fit(Path("configs/constituency.cfg"), work / "constituency", work, size, gpu_id)


@app.command()
def parse_text(work: Path, sentences: int = 30_000, name: str = "parsed", size: float = 1.0) -> None:
    """Parse raw text for the encoder to learn from."""
    from .silver import parse_raw_text

    parse_raw_text(work, round(size * sentences), name)


@app.command()
def start_from_bundle(work: Path) -> None:
    """Take every component but the judge from the bundle."""
    from .assemble import start_from_bundle

    start_from_bundle(work)


@app.command()
def augment(data: Path, work: Path, size: float = 1.0) -> None:
    """Make further training pairs."""
    from .augment import augment_pairs

    augment_pairs(data, work, size)


@app.command()
def assemble(work: Path, treebanks: str = "wiki,knesset,htb") -> None:
    """Put the trained components together."""
    from . import assemble as assembly

    assembly.replace_folder(assembly.assemble(work, treebanks.split(",")), work / "pipeline")
    (work / "packages").mkdir(exist_ok=True)


@app.command()
def evaluate(data: Path, work: Path, treebanks: str = "wiki,knesset,htb") -> None:
    """Measure the assembled pipeline on the test sets."""
    from ..pipeline.bundle import load
    from .measure import measure

    _record(work / "metrics.json", [measure(load(work / "pipeline"), data, work, treebanks.split(","))])


@app.command()
def smoke_test(work: Path) -> None:
    """Load the packaged pipeline and compare a pair."""
    from ..about import __version__
    from .assemble import smoke_test

    package = f"he_hepara-{__version__}"
    smoke_test(work / "packages" / package / "he_hepara" / package)


@app.command()
def bundle(work: Path) -> None:
    """Copy the assembled pipeline into the package."""
    from ..pipeline.bundle import load
    from .assemble import replace_folder

    replace_folder(load(work / "pipeline"), Path("spacy_hepara", "bundled"))


@app.command()
def tagging(data: Path, work: Path, size: float = 1.0) -> None:
    """Measure what each kind of word vectors does for a CRF tagger."""
    from .tagging import tagging_figures

    _record(work / "tagging.json", tagging_figures(data, work, size))


@app.command()
def thesis(work: Path, size: float = 1.0) -> None:
    """Train and measure the thesis's system and Socher's on the headline pairs."""
    from .thesis import hebrew_figures

    _record(work / "thesis.json", hebrew_figures(work, size))


@app.command()
def english(data: Path, work: Path, size: float = 1.0) -> None:
    """Train and measure Socher's system and our matcher on English."""
    from .thesis import english_figures

    _record(work / "english.json", english_figures(data, work, size))


def _record(path: Path, rows: Iterable[dict[str, Any]]) -> None:
    found = []
    for row in rows:
        print(json.dumps(row, ensure_ascii=False), flush=True)
        found.append(row)
    path.write_text(json.dumps(found, indent=1, ensure_ascii=False), encoding="utf-8")


if __name__ == "__main__":
    run(app, extra="train")
