"""A component's one file: an .npz archive of arrays and a JSON header, which can hold no code."""

import hashlib
import json
import zipfile
from collections.abc import Mapping
from io import BytesIO
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import ModelError

FORMAT = 1
_FILE_NAME = "weights.npz"


def pack(header: Mapping[str, Any], arrays: Mapping[str, np.ndarray]) -> bytes:
    encoded = json.dumps({**header, "format": FORMAT}, sort_keys=True, ensure_ascii=False).encode()
    archive = BytesIO()
    np.savez_compressed(archive, header=np.frombuffer(encoded, np.uint8), **arrays)  # type: ignore[arg-type]
    return archive.getvalue()


def unpack(data: bytes, component: str) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    try:
        arrays = dict(np.load(BytesIO(data), allow_pickle=False))
        header = json.loads(arrays.pop("header").tobytes())
    except (zipfile.BadZipFile, ValueError, KeyError, EOFError, OSError) as error:
        raise ModelError(f"The weights of {component} are damaged. Save or install the pipeline again.") from error
    if header["format"] > FORMAT:
        raise ModelError(f"The weights of {component} are in a newer format. Upgrade spacy-hepara.")
    return header, arrays


def write(folder: str | Path, data: bytes) -> None:
    Path(folder).mkdir(parents=True, exist_ok=True)
    Path(folder, _FILE_NAME).write_bytes(data)


def read(folder: str | Path) -> bytes:
    file = Path(folder, _FILE_NAME)
    if not file.is_file():
        raise ModelError(f"{file} is missing. Save or install the pipeline again.")
    return file.read_bytes()


def fingerprint(header: Any, arrays: Mapping[str, np.ndarray]) -> str:
    digest = hashlib.sha256(json.dumps(header, sort_keys=True).encode())
    for name in sorted(arrays):
        digest.update(np.ascontiguousarray(arrays[name]).data)
    return digest.hexdigest()[:16]
