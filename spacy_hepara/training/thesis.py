"""The thesis's system and Socher's, trained from their configs and measured."""

import statistics
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import spacy
import srsly
from spacy.vectors import Vectors

from ..comparison import LABEL_OF
from ..errors import TrainingError
from ..files.labelled import read_labelled_pairs
from ..scores import accuracies
from .fit import fit
from .prepare import sample
from .treebanks import save_docs
from .vectors.table import WordTable

SEEDS = (0, 1, 2)
_CONFIGS = Path("configs")
_ENCODER = "components.hepara_encoder"
_UNFOLDING = {f"{_ENCODER}.model": {"@architectures": "spacy_hepara.UnfoldingAutoencoder.v1"}}


def save_ranking_table(work: Path) -> None:
    """The ranking-loss vectors as they are: whole words, and no vector for a word that was not seen."""
    words, vectors = WordTable.load(work / "vectors" / "ranking.npz")
    nlp = spacy.blank("he")
    nlp.vocab.vectors = Vectors(strings=nlp.vocab.strings, data=vectors, keys=words)
    nlp.to_disk(work / "vectors" / "ranking")


def _figures(model: Path, test: Path, partial_is_paraphrase: bool) -> dict[str, Any]:
    pairs = list(read_labelled_pairs(test))
    labels = [
        ["same"] if partial_is_paraphrase and LABEL_OF[pair.allowed[0]] == "partial" else pair.allowed for pair in pairs
    ]
    judge: Any = spacy.load(model).get_pipe("hepara_paraphrase")
    scores = accuracies(list(judge.compare_many(pair[:2] for pair in pairs)), labels)  # type: ignore[arg-type]
    share = statistics.mean("same" in allowed for allowed in labels)
    return {"accuracy": scores["paraphrase_acc"], "f": scores["paraphrase_f"], "majority": max(share, 1 - share)}


def _run(work: Path, size: float, judge: str, seed: int, trees: str, encoder: dict[str, Any]) -> dict[str, dict]:
    folder = work / "thesis"
    common = {"system.seed": seed}
    fit(
        _CONFIGS / "thesis-encoder.cfg",
        folder / "encoder",
        work,
        size,
        **common,
        **{f"{_ENCODER}.trees": trees},
        **encoder,
    )
    figures = {}
    for reading, partial in (("no", False), ("yes", True)):
        fit(_CONFIGS / f"{judge}.cfg", folder / judge, work, size, **common, **{"vars.partial_is_paraphrase": partial})
        figures[reading] = _figures(
            folder / judge / "model-best", work / "corpus" / "test" / "headlines.jsonl", partial
        )
    return figures


def hebrew_figures(work: Path, size: float) -> Iterator[dict[str, Any]]:
    save_ranking_table(work)
    kinds = ["dependency", *["constituency"] * (work / "constituency").exists(), "balanced"]
    systems: list[tuple[str, str, dict, tuple[int, ...]]] = [("thesis", trees, {}, SEEDS) for trees in kinds] + [
        ("socher", "dependency", _UNFOLDING, SEEDS[:1])
    ]
    for judge, trees, encoder, seeds in systems:
        runs = [_run(work, size, judge, seed, trees, encoder) for seed in seeds]
        for reading in ("no", "yes"):
            row: dict[str, Any] = {"system": judge, "trees": trees, "partial counts as": reading}
            for name in ("accuracy", "f", "majority"):
                values = [run[reading][name] for run in runs]
                row |= {name: statistics.mean(values), f"{name}_spread": statistics.pstdev(values)}
            yield row


def english_figures(data: Path, work: Path, size: float) -> Iterator[dict[str, Any]]:
    folder = work / "english"
    _prepare_msrp(data / "english", folder, size)
    for system, config, encoder in (("socher", "english-socher.cfg", _UNFOLDING), ("ours", "english.cfg", {})):
        fit(_CONFIGS / "english-encoder.cfg", folder / "encoder", work, size, **encoder)
        fit(_CONFIGS / config, folder / system, work, size)
        yield {"system": system, **_figures(folder / system / "model-best", folder / "test.jsonl", False)}


def _prepare_msrp(source: Path, folder: Path, size: float) -> None:
    """An eighth of the training pairs are held back to choose on."""
    splits = {}
    for split in ("train", "test"):
        path = source / f"msr_paraphrase_{split}.txt"
        if not path.is_file() or not spacy.util.is_package("en_core_web_md"):
            raise TrainingError(f"Supply Microsoft's paraphrase corpus as {path}, and install en_core_web_md.")
        rows = [line.split("\t") for line in path.read_text(encoding="utf-8-sig").split("\n")[1:] if line]
        splits[split] = sample([{"a": a, "b": b.strip(), "label": label} for label, _, _, a, b in rows], size)
    splits["dev"] = splits["train"][::8]
    del splits["train"][::8]
    folder.mkdir(parents=True, exist_ok=True)
    nlp = spacy.load("en_core_web_md", exclude=["ner"])
    for split, pairs in splits.items():
        srsly.write_jsonl(folder / f"{split}.jsonl", pairs)
        if split != "test":
            save_docs(nlp.pipe(pair[side] for pair in pairs for side in "ab"), folder / f"{split}.spacy")
