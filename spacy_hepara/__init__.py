"""Tell whether two Hebrew texts say the same thing, and see why.

Every `Language()` and `hepara --help` import this module, so all that is heavy loads on first use.
"""

from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from .about import __version__
from .comparison import Comparison, Link
from .errors import FileError, HeparaError, MismatchError, ModelError, TextError, TrainingError

if TYPE_CHECKING:
    from spacy.language import Language

    from .apps.dedup import dedup
    from .apps.search import SearchIndex, search
    from .apps.stream import stream
    from .apps.summarize import summarize
    from .apps.thesaurus import thesaurus

_JOBS = {name: name for name in ("dedup", "search", "stream", "summarize", "thesaurus")} | {"SearchIndex": "search"}

__all__ = [
    "Comparison",
    "FileError",
    "HeparaError",
    "Link",
    "MismatchError",
    "ModelError",
    "SearchIndex",
    "TextError",
    "TrainingError",
    "__version__",
    "dedup",
    "load",
    "search",
    "stream",
    "summarize",
    "thesaurus",
]


def __getattr__(name: str) -> Any:
    if name not in _JOBS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.apps.{_JOBS[name]}"), name)


def load(path: str | Path | None = None) -> "Language":
    """The bundled pipeline, or the one in a folder or an installed package."""
    from .pipeline import bundle

    return bundle.load(path)
