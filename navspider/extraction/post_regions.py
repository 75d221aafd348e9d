"""Finds the repeated region of a page that holds its posts.

Elements in the same place of a template form a group. The posts' texts are the group that has much prose of its
own and, beside each member, a name and a date.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from math import sqrt
from statistics import fmean

from lxml import etree

from navspider.extraction.post_byline import Byline, read_byline
from navspider.extraction.post_roles import (
    ASIDE,
    AUTHOR,
    BODY,
    EXTRA,
    INLINE_TAGS,
    PROFILE,
    UNREAD_TAGS,
    is_quote,
    name_of,
    roles_of,
)
from navspider.page import Node, Page, per_page, text_of

# Groups, by their amount of prose, that get a closer look, and the members looked at in each.
SHORTLIST = 10
SAMPLE = 6
# How far a post's frame reaches above its text, and how many rows before it may hold its byline.
MAX_CLIMB = 9
MAX_HEADER_ROWS = 3

_HOLDERS = frozenset({"div", "td", "blockquote", "article", "section", "dd", "li", "p", "span", "pre", "font"})
_FORMATTING = INLINE_TAGS | {"p", "br", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "center"}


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


def place_of(node: Node) -> str:
    """Tag and name of the element and of its parent, and further up until one of them has a name."""
    steps = []
    for step in islice((node, *islice(node.iterancestors(), 5)), 6):
        name = name_of(step)
        column = "" if name or step.tag != "td" else sum(1 for _ in step.itersiblings(preceding=True))
        steps.append(f"{step.tag!s}.{name}{column}")
        if len(steps) > 1 and (name or name_of(node)):
            break
    return " ".join(steps)


@per_page
def regions_at(page: Page, places: tuple[str, ...]) -> list[Region]:
    """Cuts a page the way that others of its site were cut."""
    heads = {place.partition(" ")[0].partition(".")[::2] for place in places}
    names, tags = {name for _, name in heads}, {tag for tag, _ in heads}
    named = (node for node in page.body.iter(*tags) if (name := name_of(node)) in names or not name)
    return _signed_regions(page, _outermost(node for node in named if place_of(node) in places))


@per_page
def find_regions(page: Page) -> list[Region]:
    groups = sorted(_groups(page), key=lambda group: -group.prior)[:SHORTLIST]
    best = None
    for group in groups:
        if best is None or group.prior > best.evidence:  # a byline can only lower it
            best = group if best is None or group.evidence > best.evidence else best
    if best is None or not best.signed:
        return []
    bodies = {*best.bodies, *_namesakes(page, best.bodies), *_opening_post(page, best)}
    tags = {str(body.tag) for body in bodies}
    return _signed_regions(page, _outermost(node for node in page.body.iter(*tags) if node in bodies))


class _Group:
    def __init__(self, page: Page, bodies: list[Node], prose: dict[Node, int]) -> None:
        self.page, self.bodies = page, bodies
        first = bodies[0]
        own, above = roles_of(first), [roles_of(node) for node in islice(first.iterancestors(), 4)]
        sizes = [prose[body] for body in bodies]
        self.prior: float = (
            sum(map(sqrt, sizes))
            * (2.0 if own & BODY else 1.3 if above and above[0] & BODY else 1)
            * (0.15 if own & EXTRA or (above and above[0] & EXTRA) else 1)
            * (0.4 if own & (PROFILE | AUTHOR) and not own & BODY else 1)
            * (0.3 if any(roles & ASIDE for roles in (own, *above)) else 1)
            * (0.3 if any(roles & AUTHOR and not roles & BODY for roles in above[:2]) else 1)
            * (0.3 if is_quote(first) else 1)
            * (0.4 if first.tag in ("p", "span", "li", "font") else 1)
            * (0.2 + 0.8 * len(set(sizes)) / len(sizes)) ** 0.5  # a label is as long each time
        )

    @cached_property
    def signed(self) -> float:
        sample = self.bodies[:: max(1, len(self.bodies) // SAMPLE)][:SAMPLE]
        shared = _shared_ancestors(self.bodies)
        return fmean(_region(self.page, body, shared).signed for body in sample)

    @property
    def evidence(self) -> float:
        return self.prior * (0.02 + 0.98 * self.signed**2)


@per_page
def _prose(page: Page) -> dict[Node, int]:
    """For each element, the length of the text that is its own: not in links, nor in named blocks inside it."""
    prose: dict[Node, int] = {}
    open_sizes = [0]
    walk = etree.iterwalk(page.body, events=("start", "end"))
    for event, node in walk:
        tag = node.tag
        if event == "start":
            unread = tag in UNREAD_TAGS or (tag == "a" and node.get("href") is not None)
            open_sizes.append(0 if unread else len((node.text or "").strip()))
            if unread:
                walk.skip_subtree()
            continue
        size = open_sizes.pop()
        if tag in _HOLDERS:
            prose[node] = size
        if size:
            plain = not name_of(node)
            if tag in INLINE_TAGS or (plain and tag in _FORMATTING) or tag in ("p", "pre"):
                open_sizes[-1] += size if plain or not roles_of(node) else size // 2
            elif plain or is_quote(node):
                open_sizes[-1] += size * 3 // 4 if tag not in ("td", "tr") else size // 3
        open_sizes[-1] += len((node.tail or "").strip())
    return prose


def _groups(page: Page) -> list[_Group]:
    prose = _prose(page)
    members: dict[str, list[Node]] = {}
    for node in page.body.iter(*_HOLDERS):
        if prose.get(node):
            members.setdefault(place_of(node), []).append(node)
    largest = sorted(members.values(), key=lambda nodes: -sum(sqrt(prose[node]) for node in nodes))
    return [_Group(page, _outermost(nodes), prose) for nodes in largest[: 4 * SHORTLIST]]


def _outermost(nodes: Iterable[Node]) -> list[Node]:
    kept: dict[Node, None] = {}
    for node in nodes:
        if not any(above in kept for above in islice(node.iterancestors(), 3 * MAX_CLIMB)):
            kept[node] = None
    return list(kept)


def _namesakes(page: Page, bodies: list[Node]) -> list[Node]:
    """Posts with only a picture or a link in them, and those of the same name in another frame."""
    first = bodies[0]
    place, name, classes = place_of(first), name_of(first), first.get("class")
    alike = [node for node in page.body.iter(str(first.tag)) if name_of(node) == name and node not in bodies]
    found = [node for node in alike if place_of(node) == place]
    holding = {above for body in bodies for above in body.iterancestors()}
    others = [node for node in alike if classes and node.get("class") == classes and node not in {*holding, *found}]
    framed = {top for body in bodies for top in _frame(body, _shared_ancestors(bodies))} if others else set()
    shared = _shared_ancestors([*bodies, *others])
    for node in others[:SAMPLE]:
        if framed.isdisjoint(node.iterancestors()) and _region(page, node, shared).signed >= 0.8:
            found.append(node)
    return [node for node in found if node not in holding]


def _opening_post(page: Page, replies: _Group) -> list[Node]:
    """A question may be laid out unlike its answers. It stands between the title and the first of them."""
    first = _region(page, replies.bodies[0], _shared_ancestors(replies.bodies))
    holding, prose = set(first.body.iterancestors()), _prose(page)
    before: list[Node] = []
    for node in page.body.iter():
        if node is first.frame[0] or node is first.body:
            break
        if node.tag == "h1":
            before.clear()
        elif prose.get(node, 0) > 20 and node not in holding:
            before.append(node)
    shortlist = sorted((_Group(page, [node], prose) for node in before), key=lambda group: -group.prior)[:3]
    for group in shortlist:
        body = group.bodies[0]
        region = _region(page, body, _shared_ancestors([body, *replies.bodies]))
        named = any(roles_of(node) & BODY for node in (body, *islice(body.iterancestors(), 1)))
        if named and region.signed >= 0.8 and region.byline.date != first.byline.date:
            return [body]
    return []


def _shared_ancestors(bodies: list[Node]) -> dict[Node, int]:
    """How many of the texts each element holds."""
    return Counter(above for body in bodies for above in (body, *body.iterancestors()))


def _frame(body: Node, shared: dict[Node, int]) -> list[Node]:
    """The element and those above it that hold no other post."""
    above = islice(body.iterancestors(), MAX_CLIMB)
    return [body, *(node for node in above if shared[node] == 1 and node.tag not in ("body", "html"))]


def _region(page: Page, body: Node, shared: dict[Node, int]) -> Region:
    tops = _frame(body, shared)
    alone = shared.get(page.body) == 1
    region = Region(body, [body], Byline())
    # With no neighbour to show where a post ends, it ends where it first has a whole byline.
    for top in tops[1:] if alone else tops[1:][-1:]:
        wider = Region(body, [top], read_byline([top], body, page.language))
        if wider.signed > region.signed or not alone:
            region = wider
        if region.signed == 1:
            return region
    for top in reversed(tops) if alone else tops[-1:]:
        frame = [top]
        for row in islice(top.itersiblings(preceding=True), MAX_HEADER_ROWS):
            if row in shared or (region.byline.date and region.byline.names):
                break
            frame = [row, *frame]
            wider = Region(body, frame, read_byline(frame, body, page.language))
            region = wider if wider.signed > region.signed else region
    if not region.byline.date and not region.byline.names:
        region = Region(body, region.frame, read_byline([body], None, page.language), inside=True)
    return region


def _has_content(body: Node) -> bool:
    return bool(text_of(body)) or next(body.iter("img", "video"), None) is not None


def _signed_regions(page: Page, bodies: list[Node]) -> list[Region]:
    """Advertisements and notices are dressed as posts, but lack the date that the others have."""
    shared = _shared_ancestors(bodies)
    regions = [_region(page, body, shared) for body in bodies]
    regions = [region for region in regions if region.byline.profile_link or _has_content(region.body)]
    dated = [region for region in regions if region.byline.date]
    if 2 * len(dated) >= len(regions):
        return [region for region in regions if region.byline.date or region.byline.profile_link]
    return [region for region in regions if region.signed]
