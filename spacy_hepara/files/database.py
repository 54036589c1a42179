"""Our SQLite files. Each says what kind it is and in which format, so that no other file is ever written to."""

import sqlite3
from pathlib import Path
from zlib import crc32

from ..errors import FileError


def open_database(
    path: str | Path | None, kind: str, version: int, schema: str, *, must_exist: bool = False
) -> sqlite3.Connection:
    """With no path, a temporary file that goes when it is closed."""
    if must_exist and not Path(path or "").is_file():
        raise FileError(f"{path} does not exist.")
    mark = crc32(f"spacy-hepara {kind}".encode()) >> 1
    try:
        connection = sqlite3.connect(path or "", timeout=30, check_same_thread=False)
        if not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
            connection.executescript(
                f"BEGIN; PRAGMA application_id = {mark}; PRAGMA user_version = {version}; {schema}; COMMIT"
            )
        found, its_version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
        )
    except sqlite3.Error as error:
        if error.sqlite_errorname == "SQLITE_BUSY":
            raise FileError(f"{path} is being used by another run. Stop that one first.") from error
        raise FileError(f"{path} cannot be opened as a {kind} file: {error}.") from error
    if found != mark or its_version > version:
        connection.close()
        raise FileError(
            f"{path} is not a {kind} file." if found != mark else f"{path} is in a newer format. Upgrade spacy-hepara."
        )
    return connection
