"""Pairs with labels, as fine as a relation or as coarse as yes and no."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from ..comparison import LABEL_OF, LABELS, RELATIONS, Relation
from ..errors import FileError
from .columns import Wanted, is_blank
from .rows import Row, Table
from .table import read_table

_ALLOWED: dict[str, Sequence[Relation]] = {
    **{label: [relation for relation in RELATIONS if LABEL_OF[relation] == label] for label in LABELS},
    **{relation: [relation] for relation in RELATIONS},
    **dict.fromkeys(["1", "1.0", "yes", "y", "true", "כן"], RELATIONS[:1]),
    **dict.fromkeys(["0", "0.0", "no", "n", "false", "לא"], RELATIONS[1:]),
}


class LabelledPair(NamedTuple):
    a: str
    b: str
    allowed: list[Relation]
    links: list | None = None


def read_labelled_table(path: str | Path, columns: Wanted | None = None) -> Table:
    return read_table(path, {"a": None, "b": None, "label": None, "relation": None, **(columns or {})})


def labelled_pair(table: Table, row: Row) -> LabelledPair:
    """Sets the row's error if its label is unknown. A relation refines the label only where the two agree."""
    label, relation = (str(table.get(row, role)).strip().lower() for role in ("label", "relation"))
    allowed = _ALLOWED.get(relation if is_blank(table.get(row, "label")) else label, [])
    if not allowed:
        names = ", ".join([*LABELS, *RELATIONS])
        row.error = row.error or f"the label {table.text(row, 'label')!r} is none of yes, no, {names}."
    links = row.values.get("links") if _are_links(row.values.get("links")) else None
    finer = [name for name in allowed if name == relation]
    return LabelledPair(table.text(row, "a"), table.text(row, "b"), finer or list(allowed), links)


def _are_links(value: object) -> bool:
    """A user's column of this name may hold anything else, such as addresses."""
    return isinstance(value, list) and all(isinstance(link, dict) and {"a", "b"} <= link.keys() for link in value)


def read_labelled_pairs(path: str | Path, columns: Wanted | None = None) -> Iterator[LabelledPair]:
    """For training, where a bad row stops the work."""
    table = read_labelled_table(path, columns)
    for row in table.rows:
        pair = labelled_pair(table, row)
        if row.error:
            raise FileError(f"{table.name}, line {row.line}: {row.error}")
        yield pair
