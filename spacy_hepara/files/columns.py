"""Which row is the header, and which column is which."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from ..errors import FileError
from ..hebrew.normal import normalise

# What a command needs: each role, and the column that the user named for it, if any.
Wanted = Mapping[str, str | None]

_TEXT = "text טקסט title headline sentence question query content כותרת משפט שאלה תוכן"
_NAMES = {
    "a": "a texta text1 sentence1 sentencea s1 first א טקסטא טקסט1 משפטא משפט1 כותרתא כותרת1 משפטראשון טקסטראשון",
    "b": "b textb text2 sentence2 sentenceb s2 second ב טקסטב טקסט2 משפטב משפט2 כותרתב כותרת2 משפטשני טקסטשני",
    "text": _TEXT,
    "query": f"query question שאילתה שאלה {_TEXT}",
    "title": f"title headline כותרת {_TEXT}",
    "published": "published date datetime timestamp pubdate publishedat "
    "תאריך זמן מועד פורסם תאריךפרסום מועדהפרסום time",
    "clock": "time hour שעה",
    "source": "source outlet site מקור אתר",
    "label": "label gold paraphrase relation תווית תיוג סיווג",
    "relation": "relation יחס",
}
_TEXT_ROLES = ("a", "b", "text", "title", "query")
_OPTIONAL_ROLES = ("source", "relation", "clock")
_HEBREW = re.compile("[א-ת]")
_DATE = re.compile(r"\s*\d{1,4}[-./]\d{1,2}[-./]\d{1,4}")
_USUAL_OTHER_NAMES = frozenset(
    ["id", "מזהה", "מספר", "מס", "שם", "הערות", "הערה", "תשובה", "קטגוריה", "פנייה", "מחלקה", "תיאור", "נושא"]
)


def _plain(name: Any) -> str:
    return re.sub(r"[\W_]", "", normalise(str(name)))


def _all_named(role: str, chosen: str | None, columns: Sequence[str]) -> list[str]:
    if chosen in columns:
        return [str(chosen)]
    names = dict.fromkeys([_plain(chosen)] if chosen else _NAMES.get(role, "").split())
    return [column for name in names for column in columns if _plain(column) == name]


def _named(role: str, chosen: str | None, columns: Sequence[str]) -> str | None:
    """With both `title` and `content`, neither is evidently the text."""
    found = _all_named(role, chosen, columns)
    is_open = role == "text" and not chosen and len(found) > 1 and _plain(found[0]) not in ("text", "טקסט")
    return found[0] if found and not is_open else None


def names_all(cells: Sequence[Any], wanted: Wanted) -> bool:
    """Whether these cells name every column that is needed."""
    columns = [str(cell) for cell in cells]
    needed = [(role, chosen) for role, chosen in wanted.items() if role not in _OPTIONAL_ROLES]
    return all(_all_named(role, chosen, columns) for role, chosen in needed)


def is_blank(cell: Any) -> bool:
    return cell is None or (isinstance(cell, str) and not cell.strip())


def find_header(records: Sequence[Sequence[Any]], wanted: Wanted, *, is_table: bool) -> tuple[int, bool]:
    """The index of the first record past any title rows, and whether it is a header."""
    filled = [sum(not is_blank(cell) for cell in record) for record in records]
    usual = max(Counter(filled).items(), key=lambda pair: (pair[1], pair[0]))[0]
    for index, record in enumerate(records):
        if names_all(record, wanted) and not _is_data(record, records[index + 1 :], wanted):
            under_titles = index == 0 or max(filled[:index]) < filled[index]
            if under_titles or (index <= 3 and _all_short_names(record)):
                return index, True
    for least in (min(usual, 2), usual):
        start = next(index for index, count in enumerate(filled) if count >= least)
        if (usual > 1 or is_table) and _looks_like_header(records[start], records[start + 1 :]):
            return start, True
    return 0, False


def _is_data(record: Sequence[Any], rest: Sequence[Sequence[Any]], wanted: Wanted) -> bool:
    """A cell such as "question" may be a category: then it recurs in its column, or stands beside a running number."""
    if not is_blank(record[0]) and _is_figure(record[0]):
        return True
    names = [(place, cell) for place, cell in enumerate(record) if names_all([cell], wanted)]
    return any(other[place : place + 1] == [cell] and other != record for other in rest for place, cell in names)


def _all_short_names(record: Sequence[Any]) -> bool:
    return all(is_blank(cell) or (not _is_figure(cell) and len(cell.split()) <= 3) for cell in record)


def _looks_like_header(first: Sequence[Any], rest: Sequence[Sequence[Any]]) -> bool:
    if not rest or not _all_short_names(first):
        return False
    known = _USUAL_OTHER_NAMES.union(*(names.split() for names in _NAMES.values()))
    for place, cell in enumerate(first):
        below = [record[place] for record in rest if place < len(record) and not is_blank(record[place])]
        if below and not is_blank(cell):
            foreign_over_hebrew = not _HEBREW.search(cell) and all(_HEBREW.search(str(value)) for value in below)
            if (_plain(cell) in known and cell not in below) or foreign_over_hebrew or all(map(_is_figure, below)):
                return True
    return False


def _is_figure(cell: Any) -> bool:
    return not isinstance(cell, str) or bool(re.fullmatch(r"[-+\d\s.,:/TZ]+", cell))


def assign_roles(
    columns: Sequence[str], sample: Sequence[Mapping[str, Any]], wanted: Wanted, name: str
) -> dict[str, str]:
    """By name or number, or else by content where that leaves one evident choice."""
    roles = {}
    for role, chosen in wanted.items():
        by_number = (
            columns[int(chosen) - 1] if chosen and chosen.isdecimal() and 0 < int(chosen) <= len(columns) else None
        )
        if column := _named(role, chosen, columns) or by_number:
            roles[role] = column
        elif chosen:
            raise FileError(f"{name} has no column {chosen!r}. Its columns are: {', '.join(columns)}.")

    def mostly(column: str, fits: Any) -> bool:
        values = [str(row[column]) for row in sample if not is_blank(row.get(column))]
        return column not in roles.values() and 2 * sum(bool(fits(value)) for value in values) > len(values)

    for group, tests in (
        (
            _TEXT_ROLES,
            [lambda value: _HEBREW.search(value) and " " in value.strip(), _HEBREW.search, lambda value: True],
        ),
        (("published",), [_DATE.match]),
        (("label",), [lambda value: True]),
    ):
        missing = [role for role in wanted if role in group and role not in roles]
        for test in tests if missing else ():
            if len(found := [column for column in columns if mostly(column, test)]) == len(missing):
                roles.update(zip(missing, found, strict=True))
                break
    if missing := [role for role in wanted if role not in roles and role not in _OPTIONAL_ROLES]:
        options = " and ".join(f"--{role}-column" for role in missing)
        raise FileError(
            f"{name}: which column is {' and which is '.join(missing)}? Say with {options}. "
            f"Its columns are: {', '.join(columns)}."
        )
    return roles
