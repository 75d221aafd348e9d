"""Where a post's text stands in the template, and how much around it belongs to the post."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, islice

from navspider.kinds.thread.post_byline import Byline, read_byline
from navspider.kinds.thread.post_roles import name_of
from navspider.page import Node, Page
from navspider.page.tree import lineage

# How far a post's frame reaches above its text, and how many rows before it may hold its byline.
MAX_CLIMB = 12
MAX_HEADER_ROWS = 3
MAX_PLACE_STEPS = 6
# The byline score of a post that has both.
NAME_AND_DATE = 0.8


@dataclass
class PostRegion:
    body: Node  # the element with the post's text
    frame: list[Node]  # the elements that make up the whole post
    byline: Byline
    inside: bool = False  # the byline was found in the text's own element

    @property
    def byline_score(self) -> float:
        """From 0 to 1: how much of a byline it has."""
        byline = self.byline
        found = 0.5 * bool(byline.date) + 0.3 * bool(byline.names) + 0.2 * byline.profile_link
        return found * (0.4 if self.inside else 1)

    @property
    def path(self) -> list[Node]:
        """From the text's element up to the frame's."""
        nodes = lineage(self.body, MAX_CLIMB + 1)
        return nodes[: nodes.index(self.frame[-1]) + 1]


def place_of(node: Node) -> str:
    """A path that is the same for every post: tag and name of the element, its parent, and on up to a named one."""
    steps: list[str] = []
    step: Node | None = node
    named = False
    while step is not None and len(steps) < (2 if named else MAX_PLACE_STEPS):
        name, tag = name_of(step), step.tag
        steps.append(f"{tag!s}.{name}" if name or tag != "td" else f"td.{_cell_shape(step)}")
        named, step = named or bool(name), step.getparent()
    return " ".join(steps)


def _cell_shape(cell: Node) -> str:
    """Tables without classes tell their cells apart by column and layout."""
    column = sum(1 for _ in islice(cell.itersiblings(preceding=True), 20))
    return f":{column}" + "".join(name[0] for name in ("colspan", "rowspan", "width", "align") if cell.get(name))


def count_posts(bodies: list[Node]) -> dict[Node, int]:
    """For each element, how many of the posts' texts it contains."""
    return Counter(chain(bodies, *(body.iterancestors() for body in bodies)))


def own_ancestors(body: Node, counts: dict[Node, int]) -> list[Node]:
    """The element and those above it that hold no other post."""
    above = islice(body.iterancestors(), MAX_CLIMB)
    return [body, *(node for node in above if counts[node] == 1 and node.tag not in ("body", "html"))]


def region_of(page: Page, body: Node, counts: dict[Node, int], depth: int = 0) -> PostRegion:
    """A post reaches as far as its neighbours let it. A lone one reaches `depth` elements up, if known."""
    tops = own_ancestors(body, counts)
    alone = counts.get(page.body) == 1
    tops = tops[:depth] if alone and depth else tops
    region = PostRegion(body, tops[-1:], Byline())
    # With nothing to show where a post ends, it ends where it first has a whole byline.
    choices = tops if alone and not depth else tops[-1:]
    for top in choices:
        region = _widened(page, region, [top])
        if region.byline_score == 1 or (region.byline_score >= NAME_AND_DATE and top.get("id", "")[-1:].isdigit()):
            return region
    for top in reversed(choices):
        frame = [top]
        for row in islice(top.itersiblings(preceding=True), MAX_HEADER_ROWS):
            if row in counts or region.byline_score >= NAME_AND_DATE:
                break
            frame = [row, *frame]
            region = _widened(page, region, frame)
    if not region.byline_score:
        return PostRegion(body, region.frame, read_byline([body], None, page.language), inside=True)
    return region


def _widened(page: Page, region: PostRegion, frame: list[Node]) -> PostRegion:
    wider = PostRegion(region.body, frame, read_byline(frame, region.body, page.language))
    return wider if wider.byline_score > region.byline_score else region
