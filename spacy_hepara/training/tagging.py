"""The thesis's second result: word vectors as features of a CRF part-of-speech tagger."""

import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite
import spacy
from sklearn.metrics import accuracy_score, f1_score
from spacy.tokens import Doc

from ..geometry import unit
from ..pipeline.lookup import VectorLookup, vector_key
from .prepare import sample
from .treebanks import merge_releases, read_treebank, treebank_files
from .vectors.table import WordTable

Embed = Callable[[str], np.ndarray | None]

_CORPORA = {"wiki": ["wiki"], "htb": ["htb"], "both": ["wiki", "htb"]}
_SETTINGS = {"c2": 0.1, "max_iterations": 8, "calibration.samples": 200, "calibration.candidates": 3}
_VECTOR_LENGTH = 3.0


def tagging_figures(data: Path, work: Path, size: float) -> Iterator[dict[str, Any]]:
    vocab = spacy.blank("he").vocab
    ranking = WordTable.load(work / "vectors" / "ranking.npz")
    known = dict(zip(ranking.words, ranking.vectors - ranking.vectors[:5000].mean(axis=0), strict=True))
    commonest = dict(list(known.items())[:5000])
    lookup = VectorLookup(spacy.load(work / "vectors" / "table").vocab.vectors)
    tables: dict[str, Embed] = {
        "none": lambda norm: None,
        "ranking, 5K words": lambda norm: commonest.get(vector_key(norm)),
        "ranking, all words": lambda norm: known.get(vector_key(norm)),
        "shipped": lambda norm: lookup([norm])[0],
    }
    for corpus, names in _CORPORA.items():
        train, test = (
            [doc for name in names for file in treebank_files(data, split, name) for doc in read_treebank(file, vocab)]
            for split in ("train", "test")
        )
        train = sample(merge_releases(train), size)
        right = [token.pos_ for doc in test for token in doc]
        for name, embed in tables.items():
            said = _train_and_tag(train, test, embed)
            macro = f1_score(right, said, labels=sorted(set(right)), average="macro", zero_division=0)
            yield {"corpus": corpus, "vectors": name, "accuracy": accuracy_score(right, said), "macro_f": macro}


def _train_and_tag(train: Sequence[Doc], test: Sequence[Doc], embed: Embed) -> list[str]:
    described: dict[str, dict[bytes, float]] = {}

    def vector_features(norm: str) -> dict[bytes, float]:
        if norm not in described:
            vector = embed(norm)
            values = [] if vector is None else (_VECTOR_LENGTH * unit(vector)).tolist()
            described[norm] = {b"v%d" % axis: value for axis, value in enumerate(values)}
        return described[norm]

    def features(doc: Doc) -> list[dict[Any, float]]:
        """The words from -2 to +2 and the two bigrams around the word. The CRF itself looks at the previous tag."""
        words = ["<s>", "<s>", *(token.norm_ for token in doc), "</s>", "</s>"]
        rows = []
        for at in range(2, len(words) - 2):
            names = [f"{step}={words[at + step]}" for step in range(-2, 3)]
            names += ["bias", f"<{words[at - 1]}|{words[at]}", f">{words[at]}|{words[at + 1]}"]
            rows.append(dict.fromkeys(names, 1.0) | vector_features(words[at]))
        return rows

    trainer = pycrfsuite.Trainer("l2sgd", _SETTINGS, verbose=False)
    for doc in train:
        trainer.append(features(doc), [token.pos_ for token in doc])
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/tagger")
        tagger = pycrfsuite.Tagger()
        with tagger.open(f"{folder}/tagger"):
            return [tag for doc in test for tag in tagger.tag(features(doc))]
