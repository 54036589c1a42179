"""CoNLL-U treebanks as spaCy Docs whose tokens join up to the text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import conllu
from spacy.tokens import Doc, DocBin
from spacy.vocab import Vocab

from ..errors import TrainingError
from ..hebrew.normal import normalise

_NO_SPACE_BEFORE = set(",.:;?!)]%-־/")
_NO_SPACE_AFTER = set("([-־/")


def read_treebank(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """One Doc a sentence. Sentences without heads give Docs without a parse."""
    try:
        with path.open(encoding="utf-8-sig") as lines:
            for sentence in conllu.parse_incr(lines):
                if len(sentence):
                    yield _as_doc(sentence, vocab)
    except (conllu.exceptions.ParseException, ValueError, KeyError, OSError) as error:
        raise TrainingError(f"{path} cannot be read as CoNLL-U in UTF-8: {error}") from error


def _as_doc(sentence: conllu.TokenList, vocab: Vocab) -> Doc:
    words = [token for token in sentence if isinstance(token["id"], int)]
    forms = [word["form"] for word in words]
    parsed = all(word["head"] is not None for word in words)
    doc = Doc(
        vocab,
        words=forms,
        spaces=_spaces(sentence, forms),
        pos=[word["upos"].strip("_") for word in words],
        tags=[word["upos"].strip("_") for word in words],
        morphs=["|".join(f"{key}={value}" for key, value in (word["feats"] or {}).items()) for word in words],
        lemmas=[word["lemma"] if word["lemma"] != "_" else "" for word in words],
        heads=[(word["head"] or word["id"]) - 1 for word in words] if parsed else None,
        deps=[word["deprel"] if word["head"] else "ROOT" for word in words] if parsed else None,
        sent_starts=None if parsed else [index == 0 for index in range(len(words))],
    )
    for token in doc:
        token.norm_ = normalise(token.text)
    return doc


def _spaces(sentence: conllu.TokenList, forms: list[str]) -> list[bool]:
    spaces = [True] * len(forms) if "text" in sentence.metadata else _usual_spaces(forms)
    for token in sentence:
        first, mark, last = (token["id"], "-", token["id"]) if isinstance(token["id"], int) else token["id"]
        if mark == "-":
            spaces[first - 1 : last - 1] = [False] * (last - first)
            if (token["misc"] or {}).get("SpaceAfter") == "No":
                spaces[last - 1] = False
    spaces[-1] = False
    return spaces


def _usual_spaces(forms: list[str]) -> list[bool]:
    """Spacing as people type it, for files that record none."""
    spaces = [form not in _NO_SPACE_AFTER for form in forms]
    quoted = False
    for index, form in enumerate(forms):
        is_quote = normalise(form) == '"'
        quoted ^= is_quote
        if is_quote and quoted:
            spaces[index] = False
        elif index and (is_quote or form in _NO_SPACE_BEFORE):
            spaces[index - 1] = False
    return spaces


def sentence_key(doc: Doc) -> str:
    """What two releases of one sentence share: some write their digits backwards."""
    return re.sub(r"[\W\d]", "", normalise(doc.text))


def merge_releases(docs: Iterable[Doc]) -> list[Doc]:
    """Each sentence once. Where it comes both with and without a tree, the tree gets the other's tags."""
    merged: dict[str, Doc] = {}
    for doc in sorted(docs, key=lambda doc: not doc.has_annotation("DEP")):
        kept = merged.setdefault(sentence_key(doc), doc)
        if kept is not doc and not doc.has_annotation("DEP") and list(map(len, kept)) == list(map(len, doc)):
            for token, twin in zip(kept, doc, strict=True):
                token.pos, token.tag, token.morph = twin.pos, twin.tag, twin.morph
                if token.text == twin.text:
                    token.lemma = twin.lemma
    return list(merged.values())


def save_docs(docs: Iterable[Doc], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    DocBin(docs=docs).to_disk(path)


def treebank_files(data: Path, split: str, name: str) -> list[Path]:
    files = sorted((data / "treebank").glob(f"he_iahlt{name}-*-{split}*.conllu"))
    if not files:
        raise TrainingError(f"{data / 'treebank'} has no {split} file of the {name} treebank. Run the fetch step.")
    return files
