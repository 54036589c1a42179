"""Puts the trained components together, and copies the result into the package."""

import shutil
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.util import load_config

from ..about import __version__
from ..errors import TrainingError
from ..pipeline.bundle import BUNDLE, load

_META = {
    "name": "hepara",
    "version": __version__,
    "description": "Hebrew segmentation, tags, lemmas, parses, word vectors and paraphrase identification.",
    "requirements": [f"spacy-hepara>={__version__}"],
}
_TRAINED = ("segmenter", "syntax", "constituency", "encoder", "paraphrase")
_COPY_MARK = "copied-from-bundle"


def assemble(work: Path, treebanks: list[str]) -> Language:
    table = spacy.load(work / "vectors" / "table")
    nlp = spacy.blank("he", config={"nlp": {"tokenizer": table.config["nlp"]["tokenizer"]}}, meta=dict(_META))
    uses_htb = "htb" in treebanks or (work / "constituency").exists()
    nlp.meta["license"] = "CC BY-NC-SA 4.0" if uses_htb else "CC BY-SA 4.0"
    nlp.vocab.vectors = table.vocab.vectors
    nlp.add_pipe("hepara_vectors").from_bytes(table.get_pipe("hepara_vectors").to_bytes())  # type: ignore[attr-defined]
    for step in _TRAINED:
        folder, name = work / step / "model-best", f"hepara_{step}"
        if step != "constituency" or folder.exists():
            config = dict(load_config(folder / "config.cfg")["components"][name])
            nlp.add_pipe(config.pop("factory"), config=config).from_disk(folder / name)  # type: ignore[attr-defined]
    if "hepara_constituency" in nlp.pipe_names:
        nlp.disable_pipe("hepara_constituency")
    return nlp


def start_from_bundle(work: Path) -> None:
    """Let the bundled components stand in for the steps that train them, all but the judge's."""
    folders = [work / "vectors" / "table", *(work / step / "model-best" for step in _TRAINED[:-1])]
    if taken := [folder for folder in folders if folder.exists() and not (folder / _COPY_MARK).exists()]:
        raise TrainingError(f"{taken[0]} holds a trained pipeline. Name another folder with --vars.work.")
    for folder in folders:
        shutil.copytree(BUNDLE, folder, dirs_exist_ok=True)
        (folder / _COPY_MARK).touch()


def replace_folder(nlp: Language, folder: Path) -> None:
    # Saved beside it first: a component may still need to read the folder that it replaces.
    fresh = folder.with_name(f"{folder.name}.new")
    shutil.rmtree(fresh, ignore_errors=True)
    nlp.to_disk(fresh)
    shutil.rmtree(folder, ignore_errors=True)
    fresh.rename(folder)


def smoke_test(folder: Path) -> None:
    nlp = load(folder)
    result = nlp("הממשלה אישרה את התקציב")._.compare(nlp("התקציב אושר בממשלה"))
    print(f"{folder}: {result.label}, {len(result.match)} links")
