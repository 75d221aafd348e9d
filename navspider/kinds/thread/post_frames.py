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
# A name and a date.
WELL_SIGNED = 0.8


@dataclass
class Region:
    body: Node
    frame: list[Node]  # the elements that make up the whole post
    byline: Byline
    inside: bool = False  # the byline was found in the text's own element

    @property
    def signed(self) -> float:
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
    """Tag and name of the element and of its parent, and further up until one of them has a name."""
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


def holdings(bodies: list[Node]) -> dict[Node, int]:
    """How many of the texts each element holds."""
    return Counter(chain(bodies, *(body.iterancestors() for body in bodies)))


def own_ancestors(body: Node, held: dict[Node, int]) -> list[Node]:
    """The element and those above it that hold no other post."""
    above = islice(body.iterancestors(), MAX_CLIMB)
    return [body, *(node for node in above if held[node] == 1 and node.tag not in ("body", "html"))]


def region_of(page: Page, body: Node, held: dict[Node, int], depth: int = 0) -> Region:
    """A post reaches as far as its neighbours let it. A lone one reaches `depth` elements up, if known."""
    tops = own_ancestors(body, held)
    alone = held.get(page.body) == 1
    tops = tops[:depth] if alone and depth else tops
    region = Region(body, tops[-1:], Byline())
    # With nothing to show where a post ends, it ends where it first has a whole byline.
    choices = tops if alone and not depth else tops[-1:]
    for top in choices:
        region = _better(page, region, [top])
        if region.signed == 1 or (region.signed >= WELL_SIGNED and top.get("id", "")[-1:].isdigit()):
            return region
    for top in reversed(choices):
        frame = [top]
        for row in islice(top.itersiblings(preceding=True), MAX_HEADER_ROWS):
            if row in held or region.signed >= WELL_SIGNED:
                break
            frame = [row, *frame]
            region = _better(page, region, frame)
    if not region.signed:
        return Region(body, region.frame, read_byline([body], None, page.language), inside=True)
    return region


def _better(page: Page, region: Region, frame: list[Node]) -> Region:
    wider = Region(region.body, frame, read_byline(frame, region.body, page.language))
    return wider if wider.signed > region.signed else region
