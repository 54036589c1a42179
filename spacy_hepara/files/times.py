"""Times as people and feeds write them."""

import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from dateutil import parser

from ..errors import FileError
from ..hebrew.normal import normalise

ISRAEL = "Asia/Jerusalem"
_NUMERIC_DATE = re.compile(r"(\d{1,4})[-./](\d{1,2})[-./](\d{1,4})(?:[\st,]+(\d{1,2}:\d\d.*))?")
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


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
        if isinstance(value, date):
            moment = value if isinstance(value, datetime) else datetime.combine(value, time())
        else:
            try:
                moment = self._parse(normalise(str(value)).strip())
            except (ValueError, OverflowError, OSError) as error:
                order = "month first" if self.month_first else "day first (or give --month-first)"
                raise FileError(f"{value!r} is no time. Write 2026-03-31 14:05, or a date {order}.") from error
        return (moment if moment.tzinfo else moment.replace(tzinfo=self.zone)).timestamp()

    def _parse(self, text: str) -> datetime:
        if re.fullmatch(r"\d{5}(\.\d+)?", text):
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(86400 * float(text)))
        if re.fullmatch(r"\d{10}(\.\d+)?|\d{13}", text):
            return datetime.fromtimestamp(float(text) / (1000 if len(text) == 13 and "." not in text else 1), UTC)
        if numeric := _NUMERIC_DATE.fullmatch(text):
            year, month, day = map(int, numeric.groups()[:3])
            if len(numeric[1]) < 4:
                year, (month, day) = (day + 2000 * (day < 100), (year, month) if self.month_first else (month, year))
            day_start = datetime(year, month, day)
            return parser.parse(numeric[4].upper(), default=day_start) if numeric[4] else day_start
        if re.match(r"\d{8}", text):
            return datetime.fromisoformat(text.upper())
        # Two defaults tell a full date from a fragment, which dateutil would complete with today's.
        first, second = (
            parser.parse(text.upper(), default=datetime(year, month, month)) for year, month in ((2000, 1), (2004, 2))
        )
        if first != second:
            raise ValueError(text)
        return first
