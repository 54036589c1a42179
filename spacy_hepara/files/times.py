"""Times as people and feeds write them."""

import re
import warnings
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from ..errors import FileError
from ..hebrew.normal import normalise

ISRAEL = "Asia/Jerusalem"
_NUMERIC_DATE = re.compile(r"(?<![\d:])(\d{1,4})([-./])(\d{1,2})\2(\d{1,4})(?![\d:])")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)
# The zones that RFC 822 names, and Israel's own.
_ZONE_HOURS = {
    "IST": 2,
    "IDT": 3,
    "EST": -5,
    "EDT": -4,
    "CST": -6,
    "CDT": -5,
    "MST": -7,
    "MDT": -6,
    "PST": -8,
    "PDT": -7,
}
_ZONES = {name: 3600 * hours for name, hours in _ZONE_HOURS.items()}
# Years outside these are placeholders for "no date".
_YEARS = range(1900, 2200)


class TimeReader:
    """A time without an offset is local to `zone`. In 03/04/2026 the day comes first, unless `month_first`."""

    def __init__(self, zone: str = ISRAEL, *, month_first: bool = False) -> None:
        try:
            self.zone = ZoneInfo(zone)
        except (ZoneInfoNotFoundError, ValueError, OSError) as error:
            raise FileError(f"{zone!r} is no time zone. Give a name such as {ISRAEL} or UTC.") from error
        self.month_first = month_first

    def __call__(self, value: Any) -> float:
        """Seconds since 1970."""
        try:
            if isinstance(value, date):
                moment = value if isinstance(value, datetime) else datetime.combine(value, time())
            else:
                moment = self._parse(normalise(str(value)).strip().upper())
            if moment.year not in _YEARS:
                raise ValueError(moment)
            return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()
        except (ValueError, OverflowError, OSError, parser.UnknownTimezoneWarning) as error:
            order = "month first" if self.month_first else "day first (or give --month-first)"
            raise FileError(f"{value!r} is no time. Write 2026-03-31 14:05, or a date {order}.") from error

    def _parse(self, text: str) -> datetime:
        if re.fullmatch(r"\d{5}(\.\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(86400 * float(text)))
        if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", text):
            return datetime.fromtimestamp(float(text) / (1000 if len(text) == 13 and "." not in text else 1), UTC)
        if numeric := _NUMERIC_DATE.search(text):
            year, month, day = (int(numeric[group]) for group in (1, 3, 4))
            if len(numeric[1]) < 4:
                full_year = day if day > 99 else day + (2000 if day < 69 else 1900)
                year, month, day = (full_year, year, month) if self.month_first else (full_year, month, year)
            rest = f"{text[: numeric.start()]} {text[numeric.end() :].removeprefix('T')}"
            clock = re.search(r"\d{1,2}:\d\d.*", rest)
            if not clock and re.search(r"\d", rest):
                raise ValueError(text)
            text = f"{date(year, month, day)} {clock[0].strip(' ,-|') if clock else ''}"
        # dateutil reads GMT+2 with the sign reversed, as POSIX does and no one else.
        text = re.sub(r"(?:GMT|UTC)(?=[-+]\d)|\(.*\)", "", text)
        with warnings.catch_warnings(action="error", category=parser.UnknownTimezoneWarning):
            # Two defaults tell a full date from a fragment, which dateutil would complete with today's.
            first, second = (parser.parse(text, default=datetime(2000 + n, n, n), tzinfos=_ZONES) for n in (1, 2))
        if first != second:
            raise ValueError(text)
        return first
