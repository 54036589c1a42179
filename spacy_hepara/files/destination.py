"""Where results go: standard output, or a file that appears whole or not at all."""

import os
import shutil
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

from ..errors import FileError


def check_destination(path: Path | None, inputs: Iterable[str | Path | None]) -> None:
    """Before any work is done, so that none is wasted."""
    if path is None:
        return
    for other in (Path(name) for name in inputs if name):
        if other.resolve() == path.resolve() or (other.exists() and path.exists() and path.samefile(other)):
            raise FileError(f"{path} would be overwritten while it is in use. Choose another name.")
    if path.is_dir() or not path.parent.is_dir():
        raise FileError(f"{path} cannot be written: give a file's name in a folder that exists.")


@contextmanager
def open_destination(path: Path | None) -> Iterator[BinaryIO]:
    if path is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    target = path.resolve()
    # A device or a pipe cannot be replaced, only written to.
    special = target.exists() and not target.is_file()
    partial = target if special else target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        with partial.open("wb") as stream:
            yield stream
        if not special:
            if target.exists():
                partial.chmod(target.stat().st_mode)
            partial.replace(target)
    except OSError as error:
        raise FileError(f"{path} cannot be written: {error.strerror}. Is it open in another program?") from error
    finally:
        if not special:
            partial.unlink(missing_ok=True)


def check_new_folder(path: Path) -> None:
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise FileError(f"{path} already exists. Choose a new folder, so that nothing in it is lost.")


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """A folder to fill, which takes its name only when it is complete."""
    check_new_folder(path)
    target = path.resolve()
    partial = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        partial.mkdir(parents=True)
        yield partial
        if target.exists():
            target.rmdir()
        partial.rename(target)
    except OSError as error:
        raise FileError(f"{path} cannot be written: {error.strerror}.") from error
    finally:
        shutil.rmtree(partial, ignore_errors=True)
