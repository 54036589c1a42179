"""Downloads the public data. Unlike `spacy project assets`, it fails on a missing or damaged file."""

import csv
import hashlib
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit
from xml.etree.ElementTree import ParseError

import requests
import urllib3

from ..errors import TrainingError
from ..files.destination import open_destination
from ..files.writers import write_lines
from ..progress import progress
from .wikipedia import paragraphs

_TIMEOUT_SECONDS = 60
_HEADERS = {"User-Agent": "spacy-hepara (training data download)"}


class Source(NamedTuple):
    """A file without a checksum must be whole UTF-8 text of at least `least_lines` lines."""

    path: str
    url: str
    sha256: str
    least_lines: str


def read_sources(path: Path) -> list[Source]:
    with path.open(encoding="utf-8", newline="") as stream:
        return [Source(**row) for row in csv.DictReader(stream)]


def fetch(sources: list[Source], folder: Path, *, wikipedia_words: int, mirror: str | None = None) -> None:
    """Sound files are kept. A `mirror` stands in for the scheme and host of every address."""
    for source in progress(sources, "Fetching", " files"):
        target = folder / source.path
        if target.exists() and not _fault(source, target):
            continue
        url = mirror.rstrip("/") + urlsplit(source.url).path if mirror else source.url
        target.parent.mkdir(parents=True, exist_ok=True)
        _download(url, target, wikipedia_words)
        if fault := _fault(source, target):
            target.unlink()
            raise TrainingError(f"{url} is damaged: {fault}.")


def check(sources: list[Source], folder: Path) -> None:
    """For a folder of the user's own, which is never written to. Each step asks for the files that it needs."""
    if not folder.is_dir():
        raise TrainingError(f"The data folder {folder} does not exist.")
    for source in sources:
        if source.sha256 and (folder / source.path).exists() and (fault := _fault(source, folder / source.path)):
            raise TrainingError(f"{folder / source.path} is damaged: {fault}. Get it from {source.url}")


def _download(url: str, target: Path, wikipedia_words: int) -> None:
    with open_destination(target) as stream:
        try:
            with requests.get(url, stream=True, timeout=_TIMEOUT_SECONDS, headers=_HEADERS) as response:
                response.raise_for_status()
                if url.endswith(".xml.bz2"):
                    write_lines(paragraphs(response.raw, wikipedia_words), stream)  # type: ignore[arg-type]
                else:
                    stream.writelines(response.iter_content(1 << 16))
        except (OSError, EOFError, ParseError, urllib3.exceptions.HTTPError) as error:
            raise TrainingError(f"{url} could not be fetched: {error}") from error


def _fault(source: Source, path: Path) -> str | None:
    data = path.read_bytes()
    if source.sha256:
        return None if hashlib.sha256(data).hexdigest() == source.sha256 else "its checksum is wrong"
    try:
        text = data.decode("utf-8")
    except UnicodeDecodeError:
        return "it is not UTF-8"
    if text.count("\n") < int(source.least_lines):
        return f"it has fewer than {source.least_lines} lines"
    return (
        "its last sentence is cut short" if path.suffix == ".conllu" and not text.endswith(("\n\n", "\n\r\n")) else None
    )
