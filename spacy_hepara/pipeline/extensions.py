"""`doc._.tree`, `doc._.node_vectors`, `doc._.penn` and `._.compare`.

A Doc holds only arrays and strings, so that it survives `to_bytes`, `DocBin` and worker processes.
"""

from typing import Any
from zlib import crc32

import numpy as np
from spacy.tokens import Doc, Span

from ..comparison import Comparison
from ..errors import ModelError
from ..trees.encoding import Encoding
from ..trees.tree import BinaryTree
from .docs import text_of

FORMAT = 1
# Shaped like an extension's key: Doc.from_docs prints the whole value under any other.
ENCODING_KEY: Any = ("._.", "hepara_encoding", None, None)


def _text_key(text: str) -> int:
    return crc32(text.encode("utf-8", "replace"))


def store_encoding(doc: Doc, encoding: Encoding) -> None:
    tree = encoding.tree
    arrays = [tree.spans, tree.children, tree.ranges, encoding.leaves, encoding.vectors]
    doc.user_data[ENCODING_KEY] = {"format": FORMAT, "text": _text_key(encoding.text), "arrays": arrays}


def stored_encoding(doc: Doc) -> Encoding | None:
    stored, text = doc.user_data.get(ENCODING_KEY), text_of(doc)
    if stored and stored["format"] > FORMAT:
        raise ModelError("This Doc was stored in a newer format. Upgrade spacy-hepara.")
    # Span.as_doc can copy the user data of a longer text.
    if not stored or stored["text"] != _text_key(text):
        return None
    *tree, leaves, vectors = stored["arrays"]
    return Encoding(text, BinaryTree(*tree), leaves, vectors)


def _tree(doc: Doc) -> Any:
    encoding = stored_encoding(doc)
    return encoding.tree if encoding else None


def _node_vectors(doc: Doc) -> np.ndarray | None:
    encoding = stored_encoding(doc)
    return encoding.vectors if encoding else None


def _penn(doc: Doc) -> list[str] | None:
    from .constituency import penn_brackets

    return penn_brackets(doc)


def _compare(first: Doc | Span, second: Doc | Span | str) -> Comparison:
    from .paraphrase import judge_of

    return judge_of(first).compare(first, second)


def register_extensions() -> None:
    Doc.set_extension("tree", getter=_tree, force=True)
    Doc.set_extension("node_vectors", getter=_node_vectors, force=True)
    Doc.set_extension("penn", getter=_penn, force=True)
    Doc.set_extension("compare", method=_compare, force=True)
    Span.set_extension("compare", method=_compare, force=True)
