"""Tell whether two Hebrew texts say the same thing, and see why.

Every `Language()` and `hepara --help` import this module, so all that is heavy loads on first use.
"""

from pathlib import Path
from typing import TYPE_CHECKING

from .about import __version__
from .comparison import Comparison, Link
from .errors import FileError, HeparaError, MismatchError, ModelError, TextError, TrainingError

if TYPE_CHECKING:
    from spacy.language import Language

__all__ = [
    "Comparison",
    "FileError",
    "HeparaError",
    "Link",
    "MismatchError",
    "ModelError",
    "TextError",
    "TrainingError",
    "__version__",
    "load",
]


def load(path: str | Path | None = None) -> "Language":
    """The bundled pipeline, or the one in a folder or an installed package."""
    from .pipeline import bundle

    return bundle.load(path)
