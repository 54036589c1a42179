"""Reading RSS and Atom feeds politely: with time-outs, conditional requests, back-off and a size limit."""

import calendar
import html
import io
import re
import time
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, tzinfo
from pathlib import Path
from typing import Any, NamedTuple

import feedparser
import requests

from ..errors import FileError
from ..files.source import Source
from ..files.times import TimeReader

STARTER_FEEDS = Path(__file__).parent / "feeds.txt"
MAX_FEED_BYTES = 5_000_000
TIMEOUT_SECONDS = 20.0
_FIRST_PAUSE, _LONGEST_PAUSE = 60.0, 6 * 3600.0


class Headline(NamedTuple):
    source: str
    identity: str
    title: str
    link: str
    time: float

    def columns(self, zone: tzinfo) -> dict[str, str]:
        published = datetime.fromtimestamp(self.time, zone).isoformat(timespec="seconds")
        return {"title": self.title, "published": published, "source": self.source, "link": self.link}


@dataclass(slots=True)
class Feed:
    """`address` is a URL or a file. The rest is what polling remembers."""

    address: str
    source: str
    etag: str | None = None
    modified: str | None = None
    failures: int = 0
    not_before: float = 0.0


def list_feeds(arguments: Iterable[str]) -> list[Feed]:
    """Each argument is a URL, a feed's file, or a file that lists addresses."""
    feeds = []
    for argument in arguments:
        if _is_url(argument) or argument.lower().endswith((".xml", ".rss", ".atom")):
            lines = [[argument]]
        else:
            lines = [
                line.split(maxsplit=1) for line in Source(argument).lines() if line.strip() and line.lstrip()[0] != "#"
            ]
        for address, *name in lines:
            usual = re.sub(r"^\w+://([^/]*@)?(www\.)?|[:/?].*", "", address) if _is_url(address) else Path(address).stem
            feeds.append(Feed(address, name[0].strip() if name else usual))
    return feeds


def _is_url(address: str) -> bool:
    return address.lower().startswith(("http://", "https://"))


def poll(feed: Feed) -> list[Headline]:
    """Nothing if the feed is unchanged or is being left alone. A failure doubles the pause before the next try."""
    now = time.time()
    if now < feed.not_before:
        return []
    try:
        data, headers = _download(feed) if _is_url(feed.address) else (_read(Path(feed.address)), {})
        headlines = [] if data is None else _parse(data, headers.get("Content-Type", ""), feed.source, now)
    except Exception as error:  # feedparser can raise nearly anything, and one feed must not stop the rest
        asked = getattr(getattr(error, "response", None), "headers", {}).get("Retry-After", "")
        pause = max(_FIRST_PAUSE * 2 ** min(feed.failures, 20), int(asked) if asked.isdecimal() else 0)
        feed.failures, feed.not_before = feed.failures + 1, now + min(pause, _LONGEST_PAUSE)
        raise FileError(f"{feed.address}: {error}") from error
    feed.failures = 0
    if data is not None:
        feed.etag, feed.modified = headers.get("ETag"), headers.get("Last-Modified")
    return headlines


def _read(path: Path) -> bytes:
    with path.open("rb") as stream:
        return _within_limit(stream.read(MAX_FEED_BYTES + 1))


def _within_limit(data: bytes) -> bytes:
    if len(data) > MAX_FEED_BYTES:
        raise ValueError(f"it is past the limit of {MAX_FEED_BYTES:,} bytes")
    return data


def _download(feed: Feed) -> tuple[bytes | None, Any]:
    conditions = {"If-None-Match": feed.etag, "If-Modified-Since": feed.modified, "User-Agent": "spacy-hepara"}
    deadline = time.monotonic() + TIMEOUT_SECONDS
    headers = {name: value for name, value in conditions.items() if value}
    with requests.get(feed.address, headers=headers, timeout=TIMEOUT_SECONDS, stream=True) as response:
        response.raise_for_status()
        if response.status_code == 304:
            return None, {}
        data = b""
        # The time-out of requests counts each read alone, so a server that drips would never trip it.
        while chunk := response.raw.read1(1 << 16, decode_content=True):
            data = _within_limit(data + chunk)
            if time.monotonic() > deadline:
                raise TimeoutError(f"it took more than {TIMEOUT_SECONDS:.0f} seconds")
        return data, response.headers


def _parse(data: bytes, content_type: str, source: str, now: float) -> list[Headline]:
    # Some servers print a line before the XML declaration, which hides the encoding that it names.
    declaration = data.find(b"<?xml", 0, 1000)
    headers = {"content-type": content_type} if "charset" in content_type and declaration < 0 else None
    parsed = feedparser.parse(io.BytesIO(data[max(declaration, 0) :]), response_headers=headers)
    if not parsed.entries and not parsed.get("version"):
        raise ValueError("it is not an RSS or Atom feed")
    headlines = []
    for entry in parsed.entries:
        title = entry.get("title", "")
        if "html" in entry.get("title_detail", {}).get("type", ""):
            title = html.unescape(re.sub("<[^>]*>", " ", title))
        if title := " ".join(title.split()):
            link = entry.get("link", "")
            headlines.append(Headline(source, entry.get("id") or link, title, link, _time_of(entry, now)))
    return headlines


def _time_of(entry: Any, now: float) -> float:
    """Our own reading comes first, since feedparser takes a time without an offset for UTC."""
    field = "published" if "published" in entry else "updated"
    try:
        return TimeReader()(entry.get(field))
    except FileError:
        return calendar.timegm(entry[f"{field}_parsed"]) if entry.get(f"{field}_parsed") else now
