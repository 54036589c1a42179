"""The layout of two binary trees, leaves facing each other, with the match drawn between them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from ..comparison import Comparison, Link
from ..trees.tree import BinaryTree

_LETTER, _PADDING, _LEVEL, _BOX, _GAP, _MARGIN = 9, 14, 14, 24, 70, 8
_MOST_LEAVES = 150


class _Row(NamedTuple):
    spans: list[list[int]]
    lefts: list[int]
    widths: list[int]
    heights: list[int]


def _measure(tree: BinaryTree) -> _Row:
    """Distances count from the right edge, where Hebrew starts."""
    spans = tree.spans.tolist()
    widths = [_LETTER * (end - start) + _PADDING for start, end in spans]
    lefts = [sum(widths[: leaf + 1]) for leaf in range(len(widths))]
    heights = [0] * len(spans)
    for left, right in tree.children.tolist():
        heights.append(1 + max(heights[left], heights[right]))
    return _Row(spans, lefts, widths, heights)


def lay_out(result: Comparison, links: Sequence[Link], styles: Sequence[Any]) -> dict[str, Any] | None:
    if result.trees is None or max(tree.n_leaves for tree in result.trees) > _MOST_LEAVES:
        return None
    rows = [_measure(tree) for tree in result.trees]
    width = max(row.lefts[-1] for row in rows) + 2 * _MARGIN
    tops = [_MARGIN + _LEVEL * rows[0].heights[-1]]
    tops.append(tops[0] + _BOX + _GAP)
    edges, words = [], []
    for tree, row, text, top, (base, up) in zip(
        result.trees, rows, (result.a, result.b), tops, ((0, -1), (_BOX, 1)), strict=True
    ):
        xs = [width - _MARGIN - left + size // 2 for left, size in zip(row.lefts, row.widths, strict=True)]
        ys = [top + base + up * _LEVEL * height for height in row.heights]
        words += [(x, top + 17, text[start:end]) for x, (start, end) in zip(xs, row.spans, strict=True)]
        for left, right in tree.children.tolist():
            edges.append(f"M{xs[left]} {ys[left]}V{ys[len(xs)]}H{xs[right]}V{ys[right]}")
            xs.append((xs[left] + xs[right]) // 2)

    groups = []
    for link, style in zip(links, styles, strict=True):
        a, b = (_boxes(row, spans, top, width) for row, spans, top in zip(rows, (link.a, link.b), tops, strict=True))
        curve = ""
        if a and b:
            (x1, x2), middle = (box[0] + box[2] // 2 for box in (a[0], b[0])), tops[1] - _GAP // 2
            curve = f"M{x1} {tops[0] + _BOX}C{x1} {middle} {x2} {middle} {x2} {tops[1]}"
        groups.append({"style": style, "boxes": a + b, "curve": curve})
    height = tops[1] + _BOX + _LEVEL * rows[1].heights[-1] + _MARGIN
    return {"width": width, "height": height, "edges": "".join(edges), "words": words, "groups": groups}


def _boxes(row: _Row, spans: list[list[int]], top: int, width: int) -> list[tuple[int, int, int]]:
    boxes = []
    for start, end in spans:
        if leaves := [leaf for leaf, (first, last) in enumerate(row.spans) if first < end and last > start]:
            size = sum(row.widths[leaf] for leaf in leaves)
            boxes.append((width - _MARGIN - row.lefts[leaves[-1]] + 2, top, size - 4))
    return boxes
