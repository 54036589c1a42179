"""What our trainable components share: weights that are fresh, loaded or, failing both, the bundle's."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from threading import RLock
from typing import Any, ClassVar, Self

import numpy as np
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example
from spacy.util import minibatch
from thinc.api import Model, Optimizer

from ..models import wrapper
from . import weights
from .bundle import BUNDLE
from .extensions import register_extensions
from .lookup import VectorLookup, find_lookup

_TABLE = "table."
# A second thread must not find a module whose weights are half loaded.
_LOADING = RLock()
_PLACEHOLDER_WORDS = ["x", "y", "z"]


class HeparaPipe(TrainablePipe):
    """Subclasses give `annotate`, `start_fresh` and `training_batches`."""

    factory: ClassVar[str]
    # Cached properties that depend on the weights.
    derived: ClassVar[tuple[str, ...]] = ()

    def __init__(self, nlp: Language, model: Model, name: str) -> None:
        register_extensions()
        self.vocab = nlp.vocab
        self.model = model
        self.name = name
        self.cfg: dict[str, Any] = {}
        self.tables: dict[str, np.ndarray] = {}
        self._fingerprint: str | None = None

    def annotate(self, docs: Sequence[Doc]) -> Sequence[Doc]:
        raise NotImplementedError

    def start_fresh(self, examples: Sequence[Example], **settings: Any) -> dict[str, Any]:
        """Fill `cfg` and `tables` from the training data, and return the sizes that the module needs."""
        raise NotImplementedError

    def training_batches(self, examples: Sequence[Example]) -> Iterable[tuple]:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        return self.annotate([doc])[0]

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for docs in minibatch(stream, size=batch_size):
            try:
                yield from self.annotate(docs)
            except Exception as error:
                self.get_error_handler()(self.name, self, docs, error)

    def initialize(self, get_examples: Callable[[], Iterable[Example]], *, nlp: Language | None = None) -> None:
        self._initialize(get_examples)

    def _initialize(self, get_examples: Callable[[], Iterable[Example]], **settings: Any) -> None:
        examples = list(get_examples())
        # A bare nlp.initialize() passes one made-up Doc. It must not swap working weights for random ones.
        if len(examples) == 1 and [token.text for token in examples[0].reference] == _PLACEHOLDER_WORDS:
            return
        self.cfg, self.tables = {}, {}
        wrapper.build(self.model, **self.start_fresh(examples, **settings))
        self.weights_changed()

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        self.ensure_weights()
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        wrapper.set_dropout(self.model, drop)
        for batch in self.training_batches(list(examples)):
            loss, backprop = self.model.begin_update(batch)
            backprop(1.0)
            losses[self.name] += loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def finish_update(self, sgd: Optimizer) -> None:
        self.model.finish_update(sgd)
        self._fingerprint = None

    def weights_changed(self) -> None:
        """Forget whatever was derived from the weights that have just been replaced."""
        self._fingerprint = None
        for name in ("lookup", *self.derived):
            self.__dict__.pop(name, None)

    @property
    def signature(self) -> str:
        """All that the component's output depends on."""
        return self.fingerprint

    def sign(self, doc: Doc) -> None:
        """Record which weights annotated the Doc, and for how many tokens, since later steps may merge some."""
        doc.user_data[self.factory] = f"{self.signature}/{len(doc)}"

    def has_signed(self, doc: Doc) -> bool:
        return doc.user_data.get(self.factory) == f"{self.signature}/{len(doc)}"

    @cached_property
    def lookup(self) -> VectorLookup:
        self.ensure_weights()
        return find_lookup(self.vocab, self.cfg["vectors"], self.name)

    def ensure_weights(self) -> None:
        with _LOADING:
            if not wrapper.is_built(self.model):
                self.from_disk(BUNDLE / self.factory)

    @property
    def fingerprint(self) -> str:
        if self._fingerprint is None:
            self._fingerprint = weights.fingerprint(*self._contents())
        return self._fingerprint

    def _contents(self) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
        self.ensure_weights()
        tables = {_TABLE + name: table for name, table in self.tables.items()}
        header = {"cfg": self.cfg, "settings": self.model.attrs["settings"]}
        return header, wrapper.get_weights(self.model) | tables

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return weights.pack(*self._contents())

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        header, arrays = weights.unpack(bytes_data, self.name)
        self.cfg = header["cfg"]
        names = [name for name in arrays if name.startswith(_TABLE)]
        self.tables = {name.removeprefix(_TABLE): arrays.pop(name) for name in names}
        wrapper.restore(self.model, header["settings"], arrays)
        self.weights_changed()
        return self

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        weights.write(path, self.to_bytes())

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self.from_bytes(weights.read(path))
