"""Where an encoder gets the parses that its weights were trained on."""

from collections.abc import Sequence
from typing import Any, Protocol, TypeVar

from spacy.language import Language
from spacy.tokens import Doc

from ..errors import MismatchError, ModelError
from ..parse import Parse
from .bundle import private_bundle
from .docs import read_parse
from .segmenter import Segmenter
from .syntax import Syntax
from .trainable import HeparaPipe

Component = TypeVar("Component")


def own_component(nlp: Language, factory: str) -> Any:
    for name, component in nlp.components:
        if nlp.get_pipe_meta(name).factory == factory:
            return component
    raise ModelError(f"This pipeline has no {factory}. Add it, or choose another pipeline.")


def find_component(nlp: Language, kind: type[Component], fingerprint: str | None = None) -> Component:
    """The component with these weights, or with any: the pipeline's own if it has one, or else the bundle's."""
    for pipeline in (lambda: nlp, private_bundle):
        for _, component in pipeline().components:
            if isinstance(component, kind) and (fingerprint is None or fingerprint == component.fingerprint):  # type: ignore[attr-defined]
                return component
    raise MismatchError(
        f"This pipeline needs the very {kind.factory} that its later components were trained with. "  # type: ignore[attr-defined]
        "Source that one too, or train the later components again."
    )


class Analysis(Protocol):
    is_thread_safe: bool

    def identity(self) -> dict[str, Any]: ...

    def parse_texts(self, texts: Sequence[str]) -> list[Parse]: ...

    def has_parsed(self, doc: Doc) -> bool: ...


class HebrewAnalysis:
    """Our own segmenter and parser, which need no Doc and so leave the user's untouched."""

    is_thread_safe = True

    def __init__(self, nlp: Language, segmenter: str | None = None, syntax: str | None = None) -> None:
        self.segmenter = find_component(nlp, Segmenter, segmenter)
        self.syntax = find_component(nlp, Syntax, syntax)

    def identity(self) -> dict[str, Any]:
        return {"segmenter": self.segmenter.fingerprint, "syntax": self.syntax.fingerprint}

    def parse_texts(self, texts: Sequence[str]) -> list[Parse]:
        return self.syntax.parse(self.segmenter.segment(texts))

    def has_parsed(self, doc: Doc) -> bool:
        return self.segmenter.has_signed(doc) and self.syntax.has_signed(doc)


class PipelineAnalysis:
    """The parser of a pipeline for another language."""

    is_thread_safe = False

    def __init__(self, nlp: Language) -> None:
        self.nlp = nlp

    def identity(self) -> dict[str, Any]:
        return {}

    def parse_texts(self, texts: Sequence[str]) -> list[Parse]:
        docs = map(self.nlp.make_doc, texts)
        # Not nlp.pipe: spaCy switches frozen components off while it initialises the others.
        for _, component in self.nlp.components:
            if not isinstance(component, HeparaPipe):
                docs = component.pipe(docs) if hasattr(component, "pipe") else map(component, docs)
        return [read_parse(doc) for doc in docs]

    def has_parsed(self, doc: Doc) -> bool:
        return doc.vocab is self.nlp.vocab and doc.has_annotation("DEP")


def find_analysis(nlp: Language, identity: dict[str, Any]) -> Analysis:
    return HebrewAnalysis(nlp, **identity) if identity else PipelineAnalysis(nlp)


def analysis_for_training(nlp: Language) -> Analysis:
    return HebrewAnalysis(nlp) if nlp.lang == "he" else PipelineAnalysis(nlp)
