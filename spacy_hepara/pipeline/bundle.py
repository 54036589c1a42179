"""Finding and loading pipelines."""

from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from ..errors import HeparaError, ModelError

BUNDLE = Path(__file__).parent.parent / "bundled"
# The fingerprint of each released judge, oldest first. They share one encoder.
BUNDLED_JUDGES = ("98c8d4db436e580d", "4504031f07faacc2")


def use_gpu(gpu_id: int) -> None:
    """For the pipelines that are loaded after it. -1 leaves them on the CPU."""
    if gpu_id >= 0:
        try:
            spacy.require_gpu(gpu_id)
        except (ValueError, RuntimeError) as error:
            raise HeparaError(f"GPU {gpu_id} cannot be used. {error}") from error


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
