"""Finds the repeated region of a page that holds its posts.

Elements in the same place of a template form a group. The posts' texts are the group that has much prose of its
own and, beside each member, a name and a date.
"""

import logging
from collections.abc import Container, Iterable
from itertools import islice, takewhile
from math import sqrt
from statistics import fmean

from lxml import etree

from navspider.kinds.thread.dates import TIME, find_date
from navspider.kinds.thread.post_frames import (
    MAX_CLIMB,
    NAME_AND_DATE,
    PostRegion,
    count_posts,
    own_ancestors,
    place_of,
    region_of,
)
from navspider.kinds.thread.post_roles import (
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
from navspider.page.lazy import lazy

logger = logging.getLogger(__name__)

# Groups, by their amount of prose, that get a closer look, and the members looked at in each.
SHORTLIST = 10
SAMPLE = 6
MAX_IN_OTHER_FRAMES = 30
MAX_DATELINE = 70

_HOLDERS = frozenset({"div", "td", "blockquote", "article", "section", "dd", "li", "p", "span", "pre", "font"})
_FORMATTING = INLINE_TAGS | {"p", "br", "pre", "ul", "ol", "h1", "h2", "h3", "h4", "center"}


def _is_dateline(page: Page, node: Node) -> bool:
    """In a table without classes, the cell with the date may stand right above the one with the text."""
    if node.tag != "td" or name_of(node) or len(text := text_of(node)) > MAX_DATELINE:
        return False
    return bool(TIME.search(text)) and find_date(text, page.language) is not None


@per_page
def regions_at(page: Page, places: tuple[str, ...], depth: int = 0) -> list[PostRegion]:
    """The posts whose texts are at these places, as `place_of` gives them. `depth` is as for `region_of`."""
    heads = {place.partition(" ")[0].partition(".")[::2] for place in places}
    names = {"" if name.startswith(":") else name for _, name in heads}
    alike = [node for node in page.body.iter(*{tag for tag, _ in heads}) if name_of(node) in names]
    bodies = _outermost(node for node in alike if place_of(node) in places and not _is_dateline(page, node))
    counts = count_posts(bodies)
    if others := _in_other_frames(page, bodies, alike, counts):
        bodies = _outermost(filter({*bodies, *others}.__contains__, alike))
        counts = count_posts(bodies)
    return _without_adverts([region_of(page, body, counts, depth) for body in bodies])


@per_page
def find_regions(page: Page) -> list[PostRegion]:
    """Searches a page whose template is not known yet."""
    groups = sorted(_groups(page), key=lambda group: -group.prior)[:SHORTLIST]
    best = None
    for group in groups:
        if best is None or group.prior > best.evidence:  # a byline can only lower it
            best = group if best is None or group.evidence > best.evidence else best
    if best is None or not best.byline_score:
        logger.debug("No posts on %r: no repeated text has a name or a date beside it", page.url)
        return []
    # By place, because a post with only a picture or a link in it has no prose.
    places = tuple(place_of(body) for body in (best.bodies[0], *_opening_post(page, best)))
    logger.debug("Posts on %r are at %r: their bylines score %.2f", page.url, places, best.byline_score)
    return regions_at(page, places)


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

    @lazy
    def byline_score(self) -> float:
        sample = self.bodies[:: max(1, len(self.bodies) // SAMPLE)][:SAMPLE]
        counts = count_posts(self.bodies)
        return fmean(region_of(self.page, body, counts).byline_score for body in sample)

    @property
    def evidence(self) -> float:
        return self.prior * (0.02 + 0.98 * self.byline_score**2)


@per_page
def _prose(page: Page) -> dict[Node, int]:
    """For each element, the length of the text that is its own: not in links, nor in named blocks inside it."""
    prose: dict[Node, int] = {}
    open_sizes = [0]
    walk = etree.iterwalk(page.body, events=("start", "end"))
    for event, node in walk:
        tag = node.tag
        if event == "start":
            unread = tag in UNREAD_TAGS or (tag == "a" and node.get(b"href") is not None)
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
        if prose.get(node) and not _is_dateline(page, node):
            members.setdefault(place_of(node), []).append(node)
    largest = sorted(members.values(), key=lambda nodes: -sum(sqrt(prose[node]) for node in nodes))
    return [_Group(page, _outermost(nodes), prose) for nodes in largest[: 4 * SHORTLIST]]


def _outermost(nodes: Iterable[Node]) -> list[Node]:
    kept: dict[Node, None] = {}
    for node in nodes:
        if kept.keys().isdisjoint(islice(node.iterancestors(), 3 * MAX_CLIMB)):
            kept[node] = None
    return list(kept)


def _in_other_frames(page: Page, bodies: list[Node], alike: list[Node], counts: dict[Node, int]) -> list[Node]:
    """Texts of the same class in a frame of another name, such as a moderator's or an accepted answer."""
    classes = {body.get("class") for body in bodies} - {None}
    others = [node for node in alike if node not in counts and node.get("class") in classes]
    if not others:
        return []
    framed = {top for body in bodies for top in own_ancestors(body, counts)}
    others = [node for node in others if framed.isdisjoint(node.iterancestors()) and not _is_aside(node, counts)]
    del others[MAX_IN_OTHER_FRAMES:]
    counts = count_posts([*bodies, *others])
    return [node for node in others if region_of(page, node, counts).byline_score >= NAME_AND_DATE]


def _is_aside(node: Node, holding_posts: Container[Node]) -> bool:
    own = takewhile(lambda above: above not in holding_posts, islice(node.iterancestors(), MAX_CLIMB))
    return any(above.tag == "aside" or roles_of(above) & ASIDE for above in own)


def _opening_post(page: Page, replies: _Group) -> list[Node]:
    """A question may be laid out unlike its answers. It stands between the title and the first of them."""
    first = region_of(page, replies.bodies[0], count_posts(replies.bodies))
    holding, prose = set(first.body.iterancestors()), _prose(page)
    before: list[Node] = []
    for node in page.body.iter():
        if node is first.frame[0] or node is first.body:
            break
        if node.tag == "h1":
            before.clear()
        elif prose.get(node, 0) > 20 and node not in holding and not _is_aside(node, holding):
            before.append(node)
    shortlist = sorted((_Group(page, [node], prose) for node in before), key=lambda group: -group.prior)[:3]
    for group in shortlist:
        body = group.bodies[0]
        region = region_of(page, body, count_posts([body, *replies.bodies]))
        named = any(roles_of(node) & BODY for node in (body, *islice(body.iterancestors(), 1)))
        if named and region.byline_score >= NAME_AND_DATE and region.byline.date != first.byline.date:
            return [body]
    return []


def _has_content(body: Node) -> bool:
    return bool((body.text or "").strip() or text_of(body)) or next(body.iter("img", "video"), None) is not None


def _without_adverts(regions: list[PostRegion]) -> list[PostRegion]:
    """Advertisements and notices are dressed as posts, but lack the date that the others have."""
    regions = [region for region in regions if region.byline.profile_link or _has_content(region.body)]
    dated = [region for region in regions if region.byline.date]
    if 2 * len(dated) >= len(regions):
        lists = {region.frame[-1].getparent() for region in dated}
        listed = (region.byline.profile_link and region.frame[-1].getparent() in lists for region in regions)
        return [region for region, among in zip(regions, listed, strict=True) if region.byline.date or among]
    return [region for region in regions if region.byline_score]
