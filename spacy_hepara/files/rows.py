"""What every reader gives: rows, and which of their columns is which."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any


@dataclass(slots=True)
class Row:
    line: int
    values: dict[str, Any]
    error: str | None = None
    # The row as it stood, where `values` cannot give it back.
    raw: Any = None


@dataclass(slots=True)
class Table:
    name: str
    format: str
    rows: Iterator[Row]
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    has_header: bool = False
    delimiter: str = ","

    def get(self, row: Row, role: str) -> Any:
        return row.values.get(self.roles.get(role, ""))

    def text(self, row: Row, role: str) -> str:
        value = self.get(row, role)
        if isinstance(value, dict | list):
            row.error = row.error or f"{self.roles[role]} is not text."
        # JSON can hold half an emoji, which no file or database takes.
        return "" if value is None else str(value).encode("utf-8", "replace").decode()

    def time(self, row: Row) -> str:
        """The date, with the time of day if that has a column of its own."""
        date = self.text(row, "published")
        if self.roles.get("clock") == self.roles["published"] or ":" in date.removesuffix("T00:00:00"):
            return date
        return f"{date.removesuffix('T00:00:00')} {self.text(row, 'clock')}".strip()
