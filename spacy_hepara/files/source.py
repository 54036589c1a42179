"""Opening a user's file: from a path or standard input, gzipped or not, in any encoding that Hebrew is saved in."""

import codecs
import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, cast

from charset_normalizer import from_bytes

from ..errors import FileError
from ..limits import MAX_LINE_CHARACTERS

STANDARD_INPUT = "-"
_HEAD_BYTES = 1 << 20
# A JSON document is often written on one line.
_LONGEST_JSON = 200_000_000
_DATED = re.compile(rb"\d[-./:]\d+[-./:]\d|\d{5}")
_ENCODINGS = ["utf_8", "utf_16", "cp1255"]


class _Rewound(io.RawIOBase):
    """A stream with the bytes already read put back in front, which a pipe cannot do by seeking."""

    def __init__(self, head: bytes, rest: BinaryIO) -> None:
        self.head, self.rest = io.BytesIO(head), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self.head.read(len(buffer)) or cast(io.BufferedReader, self.rest).read1(len(buffer))
        buffer[: len(data)] = data
        return len(data)

    def close(self) -> None:
        if self.rest is not sys.stdin.buffer:
            self.rest.close()
        super().close()


class Source:
    """With `live`, standard input is used as soon as its first lines arrive."""

    def __init__(self, path: str | Path, *, live: bool = False) -> None:
        self.name = "Standard input" if path == STANDARD_INPUT else str(path)
        self.suffix = Path(str(path).lower().removesuffix(".gz")).suffix
        self.live = live and path == STANDARD_INPUT
        try:
            stream = sys.stdin.buffer if path == STANDARD_INPUT else Path(path).open("rb")  # noqa: SIM115
            self.head = self._read_head(stream)
            if self.head.startswith(b"\x1f\x8b"):
                stream = cast(BinaryIO, gzip.GzipFile(fileobj=io.BufferedReader(_Rewound(self.head, stream))))
                self.head = self._read_head(stream)
        except (OSError, EOFError, zlib.error) as error:
            raise FileError(f"{self.name} cannot be read: {getattr(error, 'strerror', None) or error}.") from error
        self.stream = io.BufferedReader(_Rewound(self.head, stream))
        if not self.head and path != STANDARD_INPUT:
            self.stream.close()
            raise FileError(f"{self.name} is empty.")

    def _read_head(self, stream: BinaryIO) -> bytes:
        if not self.live:
            return stream.read(_HEAD_BYTES)
        head = cast(io.BufferedReader, stream).read1(_HEAD_BYTES)
        head = line = head if head.endswith((b"\n", b"\n\0")) else head + stream.readline(_HEAD_BYTES)
        # Titles and a header show neither the encoding nor what the columns hold, so wait for a row with its date.
        while line and not head.lstrip().startswith(b"{") and not _DATED.search(head) and head.count(b"\n") < 10:
            line = stream.readline(_HEAD_BYTES)
            head += line
        return head

    def lines(self) -> Iterator[str]:
        """Each line with its ending as a plain newline."""
        # The head may end in the middle of a character, so it is cut back to the end of a line or a word.
        whole_lines = self.head
        if len(self.head) >= _HEAD_BYTES:
            whole_lines = self.head.rpartition(b"\n")[0] or self.head.rpartition(b" ")[0] or self.head[:2]
            if self.head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
                whole_lines = whole_lines[: len(whole_lines) // 2 * 2]
        limit = _LONGEST_JSON if self.suffix == ".json" else MAX_LINE_CHARACTERS
        found = from_bytes(whole_lines, cp_isolation=_ENCODINGS, threshold=100.0, preemptive_behaviour=False).best()
        if found is None:
            raise FileError(f"{self.name} is not text in UTF-8, UTF-16 or windows-1255. Save it as UTF-8, CSV or xlsx.")
        if "\0" in str(found):
            raise FileError(
                f"{self.name} holds NUL characters, so it is not text, or is UTF-16 with no byte order mark."
            )
        number = 0
        try:
            with io.TextIOWrapper(
                self.stream, "utf_8_sig" if found.encoding in ("utf_8", "ascii") else found.encoding
            ) as text:
                while line := text.readline(limit + 2):
                    number += 1
                    if len(line.rstrip("\n")) > limit:
                        raise FileError(f"{self.name}, line {number}: past the limit of {limit:,} characters.")
                    yield line
        except (UnicodeError, OSError, EOFError, zlib.error) as error:
            raise FileError(f"{self.name} is damaged, or mixes encodings, after line {number}: {error}") from error
