"""hepara_encoder: a binary tree over a Doc's words, and a vector for each node."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from thinc.api import Model, Optimizer

from ..errors import ModelError
from ..lexicon import Lexicon
from ..models.autoencoder import ForestBatch, forest_batch
from ..parse import Parse
from ..threads import in_threads
from ..trees.binarise import binarise_dependencies, binarise_phrases
from ..trees.encoding import Encoding
from ..trees.leaves import Leaves, describe_leaves, find_leaves
from ..trees.penn import PhraseTree
from ..trees.tree import BinaryTree, TreeBuilder
from .analysis import Analysis, analysis_for_training, find_analysis, find_component
from .constituency import Constituency, read_phrases
from .docs import read_parse
from .extensions import store_encoding, stored_encoding
from .lookup import lookup_for_training
from .trainable import HeparaPipe

TREE_KINDS = ("dependency", "constituency", "balanced")


class _WantLoss(NamedTuple):
    pass


class Encoder(HeparaPipe):
    factory = "hepara_encoder"
    derived = ("analysis",)

    def __init__(self, nlp: Language, model: Model, name: str, *, trees: str, lexicon: Lexicon) -> None:
        super().__init__(nlp, model, name)
        self.nlp = nlp
        self.trees = trees
        self.lexicon = lexicon
        self._stands_by = False

    @property
    def trees(self) -> str:
        return self._trees

    @trees.setter
    def trees(self, kind: str) -> None:
        if kind not in TREE_KINDS:
            raise ModelError(f"trees must be one of {', '.join(TREE_KINDS)}, not {kind!r}.")
        self._trees = kind

    @property
    def signature(self) -> str:
        return f"{self.fingerprint} {self.trees}"

    @cached_property
    def analysis(self) -> Analysis:
        self.ensure_weights()
        return find_analysis(self.nlp, self.cfg["analysis"])

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        for doc, encoding in zip(docs, self.encode_parses(self._parses(docs)), strict=True):
            store_encoding(doc, encoding)
            self.sign(doc)
        return docs

    def spread(self, work: Callable[[Sequence[Any]], list[Any]], items: Sequence[Any]) -> list[Any]:
        """Do work that uses this encoder on several cores, if its parser allows."""
        return in_threads(work, items) if self.analysis.is_thread_safe else work(items)

    def encode(self, texts: Sequence[str | Doc]) -> list[Encoding]:
        """Encodings that these weights have already put on a Doc are used again."""
        stored = [stored_encoding(text) if isinstance(text, Doc) and self.has_signed(text) else None for text in texts]
        missing = [text for text, encoding in zip(texts, stored, strict=True) if encoding is None]
        made = iter(self.encode_parses(self._parses(missing)))
        return [encoding or next(made) for encoding in stored]

    def encode_parses(self, parses: Sequence[Parse]) -> list[Encoding]:
        if not parses:
            return []
        leaves, trees, batch = self._forest(parses)
        (nodes,) = self.model.predict((batch,))
        vectors = np.split(nodes, np.cumsum([len(tree) for tree in trees])[:-1])
        return [
            Encoding(parse.words.text, tree, describe_leaves(parse, found, self.lexicon), rows.copy())
            for parse, found, tree, rows in zip(parses, leaves, trees, vectors, strict=True)
        ]

    def _parses(self, texts: Sequence[str | Doc]) -> list[Parse]:
        analysis = self.analysis
        read = [read_parse(text) if isinstance(text, Doc) and analysis.has_parsed(text) else None for text in texts]
        made = iter(analysis.parse_texts([str(text) for text, parse in zip(texts, read, strict=True) if not parse]))
        return [parse or next(made) for parse in read]

    def _forest(
        self, parses: Sequence[Parse], given: Sequence[PhraseTree | None] = ()
    ) -> tuple[list[Leaves], list[BinaryTree], ForestBatch]:
        leaves = [find_leaves(parse) for parse in parses]
        phrases: Sequence[Sequence[tuple[str, int, int]]] = [()] * len(parses)
        if self.trees == "constituency":
            if len(given) < len(parses) or None in given:
                given = find_component(self.nlp, Constituency).parse([parse.words for parse in parses])
            phrases = [tree.phrases for tree in given if tree]
        trees = [self._tree(*parts) for parts in zip(parses, leaves, phrases, strict=True)]
        norms = [parse.words.norms[word] for parse, found in zip(parses, leaves, strict=True) for word in found.words]
        return leaves, trees, forest_batch(trees, self.lookup(norms))

    def _tree(self, parse: Parse, leaves: Leaves, phrases: Sequence[tuple[str, int, int]]) -> BinaryTree:
        builder = TreeBuilder(len(leaves.words))
        deps = [parse.deps[word] for word in leaves.words]
        ranges = [(bisect_left(leaves.words, start), bisect_left(leaves.words, end)) for _, start, end in phrases]
        tops = []
        for sentence in leaves.sentences:
            if self.trees == "dependency":
                parts = binarise_dependencies(builder, sentence, leaves.heads, deps)
            else:
                parts = binarise_phrases(builder, sentence, [span for span in ranges if span[0] in sentence])
            tops.append(builder.join_balanced(parts))
        return builder.finish(tops, [(parse.words.starts[word], parse.words.ends[word]) for word in leaves.words])

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        """Examples without parses, in a pipeline that trains something else, are not meant for the encoder."""
        others = any(
            isinstance(pipe, TrainablePipe) and not isinstance(pipe, HeparaPipe) for _, pipe in self.nlp.pipeline
        )
        self._stands_by = others and not any(example.reference.has_annotation("DEP") for example in get_examples())
        if not self._stands_by:
            super().initialize(get_examples)
            if self.cfg:
                # Found now, since the fingerprints change if the parser learns along with this component.
                self.analysis = find_analysis(self.nlp, self.cfg["analysis"])

    def finish_update(self, sgd: Optimizer) -> None:
        if not self._stands_by:
            super().finish_update(sgd)
            self.cfg["analysis"] = self.analysis.identity()

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        lookup = lookup_for_training(self.vocab)
        self.cfg = {"analysis": analysis_for_training(self.nlp).identity(), "vectors": lookup.fingerprint}
        return {"width": lookup.width}

    def training_batches(self, examples: Sequence[Example]) -> Iterator[tuple]:
        """It learns from a reference's parse where there is one, and otherwise parses the text itself."""
        references = [] if self._stands_by else [example.reference for example in examples]
        parsed = [doc for doc in references if doc.has_annotation("DEP")]
        parses = [read_parse(doc) for doc in parsed]
        parses += self.analysis.parse_texts([doc.text for doc in references if not doc.has_annotation("DEP")])
        if not parses:
            return
        batch = self._forest(parses, [read_phrases(doc) for doc in parsed] if self.trees == "constituency" else ())[2]
        if len(batch.children):
            yield batch, _WantLoss()

    def score(self, examples: Iterable[Example], **kwargs: Any) -> dict[str, Any]:
        """1 for perfect reconstruction, and 0 for none better than a zero vector."""
        losses = [float(self.model.predict(batch)[0]) for batch in self.training_batches(list(examples))]
        return {"reconstruction": 1 - losses[0] if losses else None}
