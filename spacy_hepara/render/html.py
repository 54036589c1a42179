"""Self-contained HTML. The templates escape all text, and the pages need no script."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from ..comparison import Comparison
from .phrases import joined_links
from .picture import lay_out

TEMPLATES = Environment(loader=PackageLoader(__package__), autoescape=True, auto_reload=False)
# Far apart from each other, and from the red of a conflict.
_HUES = (210, 130, 48, 275, 175, 85, 315, 240)
_HOVER_CLASSES = 32


class _Style(NamedTuple):
    kind: str
    classes: str
    hue: int


def _pieces(text: str, marked: Iterable[tuple[Sequence[int], _Style]]) -> list[tuple[str, _Style | None]]:
    pieces: list[tuple[str, _Style | None]] = []
    done = 0
    for (start, end), style in sorted(marked):
        pieces += [(text[done:start], None), (text[start:end], style)]
        done = end
    return [*pieces, (text[done:], None)]


def comparison_html(result: Comparison, *, caption: str = "", open_trees: bool = True) -> Markup:
    links = joined_links(result)
    styles = [
        _Style(link.kind, f"{link.kind} l{number % _HOVER_CLASSES}", _HUES[number % len(_HUES)])
        for number, link in enumerate(links)
    ]
    styled = list(zip(links, styles, strict=True))
    sides = [
        ("A", _pieces(result.a, ((span, style) for link, style in styled for span in link.a))),
        ("B", _pieces(result.b, ((span, style) for link, style in styled for span in link.b))),
    ]
    values = {"result": result, "sides": sides, "picture": lay_out(result, links, styles)}
    return Markup(TEMPLATES.get_template("comparison.html").render(values, caption=caption, open_trees=open_trees))


def group_html(
    caption: str,
    lines: Iterable[tuple[str, str, Sequence[Sequence[int]]]] = (),
    parts: Iterable[Markup] = (),
    *,
    error: bool = False,
) -> Markup:
    """A box of texts, each with a note and the spans to mark as added, and then any further boxes."""
    added = _Style("extra", "extra", 0)
    marked = [(note, _pieces(text, ((span, added) for span in spans))) for note, text, spans in lines]
    return Markup(TEMPLATES.get_template("group.html").render(caption=caption, lines=marked, parts=parts, error=error))


def notebook_html(result: Comparison) -> str:
    return f"<style>{TEMPLATES.get_template('style.css').render()}</style>{comparison_html(result)}"


def page(title: str, parts: Iterable[Markup]) -> Iterator[str]:
    return TEMPLATES.get_template("page.html").generate(title=title, parts=parts)
