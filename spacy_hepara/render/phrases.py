"""A match in phrases, for people to read."""

from ..comparison import Comparison, Link


def joined_links(result: Comparison) -> list[Link]:
    """Matches that follow each other in both texts become one."""
    joined: list[Link] = []
    for link in result.match:
        last = joined[-1] if joined else None
        if (
            last
            and last.kind == link.kind == "match"
            and _follows(result.a, last.a, link.a)
            and _follows(result.b, last.b, link.b)
        ):
            a, b = [[last.a[0][0], link.a[0][1]]], [[last.b[0][0], link.b[0][1]]]
            joined[-1] = Link("match", a, b, last.cost + link.cost)
        else:
            joined.append(link)
    return joined


def _follows(text: str, first: list[list[int]], second: list[list[int]]) -> bool:
    return (
        len(first) == len(second) == 1
        and first[0][1] <= second[0][0]
        and not text[first[0][1] : second[0][0]].replace("-", "").replace("־", "").strip()
    )
