"""A constituency treebank, on its own leaves and moved onto our segmentation."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path

import numpy as np
import spacy
from sklearn.feature_extraction.text import TfidfVectorizer
from spacy.tokens import Doc
from spacy.vocab import Vocab

from ..errors import FileError, TrainingError
from ..hebrew.normal import FINALS, normalise
from ..pipeline.constituency import write_phrases
from ..trees.penn import PhraseTree, read_penn
from .prepare import sample
from .treebanks import read_treebank, save_docs, treebank_files

MISSING_TREEBANK = (
    "{folder} lacks train.ptb and test.ptb. The Hebrew constituency treebank has no public licence, so supply your "
    "own: Penn brackets in UTF-8, in Hebrew letters, with prefixes and suffixes as leaves of their own."
)
_EVERY_NTH_FOR_DEV = 25
_LEAST_TWIN_LIKENESS = 0.7


def has_treebank(data: Path) -> bool:
    return all((data / "constituency" / f"{split}.ptb").is_file() for split in ("train", "test"))


def prepare_phrase_trees(data: Path, corpus: Path, size: float) -> None:
    """Training sees each sentence both ways, so that the parser serves for treebank leaves and for raw text."""
    if not has_treebank(data):
        raise TrainingError(MISSING_TREEBANK.format(folder=data / "constituency"))
    vocab = spacy.blank("he").vocab
    files = [file for split in ("train", "dev") for file in treebank_files(data, split, "htb") if "-ud-" in file.name]
    segmented = [doc for file in files for doc in read_treebank(file, vocab)]
    train, test = (sample(_read(data / "constituency" / f"{split}.ptb"), size) for split in ("train", "test"))
    dev = train[::_EVERY_NTH_FOR_DEV]
    del train[::_EVERY_NTH_FOR_DEV]
    for name, trees in (("train", train), ("dev", dev)):
        docs = [*(_on_own_leaves(tree, vocab) for tree in trees), *_on_twins(trees, segmented)]
        save_docs(docs, corpus / f"phrases-{name}.spacy")
    save_docs((_on_own_leaves(tree, vocab) for tree in test), corpus / "phrases-test-leaves.spacy")
    save_docs(_on_twins(test, segmented), corpus / "phrases-test-text.spacy")


def _read(path: Path) -> list[PhraseTree]:
    try:
        return [tree for tree in read_penn(path.read_text(encoding="utf-8-sig")) if tree.words]
    except (FileError, UnicodeDecodeError) as error:
        raise TrainingError(f"{path} cannot be read as Penn brackets in UTF-8. {error}") from error


def _on_own_leaves(tree: PhraseTree, vocab: Vocab) -> Doc:
    return _with_phrases(vocab, tree, [True] * len(tree.words))


def _with_phrases(vocab: Vocab, tree: PhraseTree, spaces: list[bool]) -> Doc:
    doc = Doc(vocab, tree.words, spaces, sent_starts=[index == 0 for index in range(len(spaces))])
    write_phrases(doc, range(len(doc)), tree)
    return doc


def _on_twins(trees: Sequence[PhraseTree], segmented: Sequence[Doc]) -> list[Doc]:
    """Move each tree onto the same sentence in the dependency treebank, if it is there."""
    vectorizer = TfidfVectorizer(token_pattern=r"[א-ת]{2,}")
    known = vectorizer.fit_transform(" ".join(token.text for token in doc) for doc in segmented)
    likeness = vectorizer.transform(" ".join(tree.words) for tree in trees) @ known.T
    docs = []
    for tree, twin, score in zip(trees, np.ravel(likeness.argmax(axis=1)), likeness.max(axis=1).toarray(), strict=True):
        if score[0] >= _LEAST_TWIN_LIKENESS:
            doc = segmented[twin]
            moved = project(tree, [token.text for token in doc])
            docs.append(_with_phrases(doc.vocab, moved, [bool(token.whitespace_) for token in doc]))
    return docs


def project(tree: PhraseTree, words: Sequence[str]) -> PhraseTree:
    """The same phrases over another segmentation of the sentence. A phrase left with no word is dropped."""
    old, new = ([normalise(word).translate(FINALS) for word in side] for side in (tree.words, words))
    sources = [0] * len(new)
    for _, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        # Line up from the right: the treebank's added leaves, a hidden article or של, come before their word.
        for back, word in enumerate(reversed(range(new_start, new_end)), start=1):
            first_of_several = word == new_start and new_end - new_start > 1
            sources[word] = min(start if first_of_several else max(end - back, start), len(old) - 1)
    bounds = np.searchsorted(sources, np.arange(len(old) + 1)).tolist()
    phrases = [(label, bounds[start], bounds[end]) for label, start, end in tree.phrases if bounds[end] > bounds[start]]
    return PhraseTree(list(words), [tree.tags[source] for source in sources], phrases)
