"""Finding and loading pipelines."""

from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import HeparaError, ModelError

BUNDLE = Path(__file__).parent.parent / "bundled"


def load(path: str | Path | None = None) -> Language:
    source = BUNDLE if path is None else path
    if not (Path(source, "config.cfg").is_file() or spacy.util.is_package(str(source))):
        raise ModelError(f"No pipeline at {source}. Give a pipeline's folder or its installed package's name.")
    try:
        return spacy.load(source)
    except HeparaError:
        raise
    except (OSError, ValueError, EOFError, KeyError) as error:
        raise ModelError(f"The pipeline at {source} cannot be loaded; save or install it again. {error}") from error


@cache
def private_bundle() -> Language:
    """The bundled pipeline for components that stand in another. No user holds it, so none can change it."""
    return load()
