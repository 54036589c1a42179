"""CSV and TSV as Hebrew is typed: a quotation mark is often part of an acronym (צה"ל) or of the text itself."""

import re
from collections import deque
from collections.abc import Iterable, Iterator

Record = tuple[int, list[str]]

_MOST_LINES_IN_A_CELL = 500


def split_records(lines: Iterable[str], delimiter: str, *, look_ahead: bool = True) -> Iterator[Record]:
    """Each record with its first line's number. A cell is quoted only if it also ends as a quoted cell must."""
    end = f"(?={re.escape(delimiter)}|\\n?\\Z)"
    on_one_line = re.compile(rf' *"((?:[^"\n]|""|(?<=[א-ת])"(?=[א-ת]))*+)" *{end}')
    on_many_lines = re.compile(rf' *"((?:[^"]|"")*+)" *{end}')
    left_open = re.compile(r' *"(?:[^"]|"")*+\Z')
    between_cells = re.compile(f"{re.escape(delimiter)}(?=\\S)")
    numbered = enumerate(lines, start=1)
    ahead: deque[tuple[int, str]] = deque()

    def next_line() -> tuple[int, str] | None:
        return ahead.popleft() if ahead else next(numbered, None)

    def extended(text: str, at: int) -> tuple[str, re.Match[str] | None]:
        """Try further lines for the end of a quoted cell, and put them back if they do not hold it."""
        taken: list[tuple[int, str]] = []
        longer = text
        while (
            look_ahead and left_open.match(longer, at) and len(taken) < _MOST_LINES_IN_A_CELL and (line := next_line())
        ):
            taken.append(line)
            longer += line[1]
        # Lines that each have the cells of a row are rows, even if one opens a quotation and a later one ends in one.
        marks = {len(between_cells.findall(line)) for line in [text, *(line for _, line in taken)]}
        if (quoted := on_many_lines.match(longer, at)) and (len(marks) > 1 or marks == {0} or '""' in quoted[1]):
            return longer, quoted
        ahead.extendleft(reversed(taken))
        return text, None

    while first := next_line():
        number, text = first
        if '"' not in text:
            yield number, text.removesuffix("\n").split(delimiter)
            continue
        cells, at = [], 0
        while at <= len(text.removesuffix("\n")):
            quoted = on_one_line.match(text, at)
            if not quoted:
                text, quoted = extended(text, at)
            if quoted:
                cells.append(quoted[1].replace('""', '"'))
                at = quoted.end() + 1
            else:
                stop = text.find(delimiter, at)
                cells.append(text[at:].removesuffix("\n") if stop < 0 else text[at:stop])
                at += len(cells[-1]) + 1
        yield number, cells
