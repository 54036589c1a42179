"""JSON and JSON Lines as rows."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

from ..errors import FileError
from .columns import Wanted, names_all
from .rows import Row, Table


def looks_like_json(head: Sequence[str], suffix: str) -> bool:
    opening = "".join(head).lstrip()
    return suffix in (".json", ".jsonl", ".ndjson") or opening.startswith(('{"', "[{", '["', "[\n", "{\n", '[["'))


def read_json(name: str, suffix: str, lines: Iterator[str], head: Sequence[str], wanted: Wanted) -> Table:
    filled = [line for line in head if line.strip()]
    first_rows = [_line_row(0, line) for line in filled[:2]]
    is_document = bool(filled) and filled[0].strip() in ("[", "{")
    if filled and suffix not in (".jsonl", ".ndjson"):
        is_alone = len(filled) == 1 and (first_rows[0].raw or _wrapped_rows(first_rows[0].values, wanted))
        is_document = is_document or bool(is_alone) or all(row.error for row in first_rows)
    if is_document:
        rows = _document_rows(name, "".join(lines), wanted)
    else:
        rows = (_line_row(number, line) for number, line in enumerate(lines, start=1) if line.strip())
    sample = list(islice(rows, max(len(filled), 50 * is_document)))
    columns = list(dict.fromkeys(column for row in sample if not row.error for column in row.values))
    return Table(name, "json" if is_document else "jsonl", chain(sample, rows), columns)


def _wrapped_rows(value: dict[str, Any], wanted: Wanted) -> list | None:
    """The one list of records in an object such as {"status": "ok", "articles": [...]}."""
    lists = [item for item in value.values() if isinstance(item, list) and item and isinstance(item[0], dict)]
    if len(lists) == 1 and (names_all(list(lists[0][0]), wanted) or not names_all(list(value), wanted)):
        return lists[0]
    return None


def _document_rows(name: str, text: str, wanted: Wanted) -> Iterator[Row]:
    try:
        value = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise FileError(f"{name} is not valid JSON: {error}") from error
    items = value if isinstance(value, list) else (isinstance(value, dict) and _wrapped_rows(value, wanted)) or [value]
    return (_value_row(number, item) for number, item in enumerate(items, start=1))


def _line_row(line: int, text: str) -> Row:
    try:
        return _value_row(line, json.loads(text))
    except (ValueError, RecursionError) as error:
        text = text.rstrip("\n")
        return Row(line, {"line": text}, f"not valid JSON: {getattr(error, 'msg', error)}.", text)


def _value_row(line: int, value: Any) -> Row:
    if isinstance(value, dict):
        return Row(line, value)
    if isinstance(value, list):
        return Row(line, {str(place): cell for place, cell in enumerate(value, start=1)}, raw=value)
    return Row(line, {"text": value}, raw=value)
