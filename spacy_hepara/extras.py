"""A missing optional dependency names its install command."""

from collections.abc import Iterator
from contextlib import contextmanager

from .errors import HeparaError


@contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        command = f'pip install ".[{extra}]"'
        raise HeparaError(f"This needs {error.name}. In a clone of spacy-hepara, run: {command}") from error
