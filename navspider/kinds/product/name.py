"""The product's name, and the element that shows it."""

from collections.abc import Iterable, Iterator
from itertools import islice

from lxml import etree

from navspider.kinds.product.candidates import Candidate, chosen, ranked, winner
from navspider.kinds.product.heading_text import INLINE, MAX_NAME_LENGTH, heading_text, is_marked_as_name
from navspider.kinds.product.hints import InheritedHints, hints_of
from navspider.kinds.product.ranker import Ranker
from navspider.kinds.product.shown_prices import shown_prices
from navspider.kinds.product.similarity import overlap, share_in, word_set
from navspider.kinds.product.titles import declared_name, is_shop_name, name_in_title, slug, titles
from navspider.page import Node, Page, per_page, text_of
from navspider.page.shown import ShownText, nearness, shown_text
from navspider.page.tree import link_at

# The product's heading is among the first few of its rank; the rest head sections and teasers.
MAX_PER_KIND = 12
HALF_NEAR_PRICE = 12
# An `h1` that scores as much as this evidence agrees with the titles, and no other element need be looked at.
CONVINCING = {"unproven": 1, "h1": 1, "like_page_title": 0.9, "price_follows": 0.9}
# A heading that scores less than this is a guess, and an element that is marked as the name may do better.
PLAUSIBLE = {"unproven": 1, "h2": 1, "like_page_title": 0.7, "price_follows": 0.7}
NAME = Ranker(
    "name",
    settles="undisputed",
    supports="""h1 h2 lower_heading marked_as_name like_declared_name is_declared_name like_page_title starts_page_title
        like_url price_follows ends_breadcrumbs names_a_picture declared page_title""",
    opposes="unproven unlike_titles logo byline question link breadcrumb hidden elsewhere",
    rules_out="shop_name is_price in_footer",
)
_NAMED_ELEMENTS = etree.XPath(
    "descendant::*/@*[name() = 'class' or name() = 'id'][contains(., 'ame') or contains(., 'itle')]/.."
)
# Set in a page's memo, it turns the shortcuts off: training learns from the easy pages too.
WEIGH_ALL = "weigh all names"
_HEADINGS = ("h1", "h2", "h3", "h4")


def product_name(page: Page) -> str | None:
    return chosen(name_candidates(page))


@per_page
def title_node(page: Page) -> Node | None:
    best = winner(_headings(page))
    return best.node if best else None


@per_page
def name_candidates(page: Page) -> list[Candidate[str]]:
    if (headings := _headings(page)) and ("undisputed" in headings[0].evidence or _reaches(page, headings, CONVINCING)):
        return headings
    declared = declared_name(page)
    stated = [Candidate(declared, "markup", NAME.weigh(page, declared=True))] if declared else []
    for title in titles(page):
        name = name_in_title(page, title)
        stated.append(Candidate(name, "title", NAME.weigh(page, page_title=True, like_url=_like_url(page, name))))
    return ranked([*headings, *stated])


@per_page
def _headings(page: Page) -> list[Candidate[str]]:
    """Looks further only while in doubt: most pages are settled by their `h1`."""
    first = page.tagged("h1")[:MAX_PER_KIND]
    if len(first) == 1 and (name := heading_text(page, first[0])) and _is_beyond_doubt(page, first[0], name):
        return [Candidate(name, "h1", NAME.weigh(page, undisputed=True), first[0])]
    inherited = InheritedHints()
    seen: set[Node] = set()

    def weighed(nodes: Iterable[Node]) -> Iterator[Candidate[str]]:
        for node in nodes:
            if node not in seen and 1 < len(name := heading_text(page, node)) <= MAX_NAME_LENGTH:
                yield Candidate(name, str(node.tag), _evidence(page, node, name, inherited), node)
            seen.add(node)

    found = ranked(weighed(first))
    if _reaches(page, found, CONVINCING):
        return found
    found += weighed([*islice(page.root.iter("h2"), MAX_PER_KIND), *islice(_title_repeats(page), MAX_PER_KIND)])
    found = ranked(_with_repeats(page, each, inherited) for each in found)
    if _reaches(page, found, PLAUSIBLE):
        return found
    marked = islice(filter(is_marked_as_name, _NAMED_ELEMENTS(page.root)), MAX_PER_KIND)
    further = weighed(
        [*marked, *islice(page.root.iter("h3"), MAX_PER_KIND), *islice(_title_paraphrases(page), MAX_PER_KIND)]
    )
    return ranked([*found, *(_with_repeats(page, each, inherited) for each in further)])


def _reaches(page: Page, ranking: list[Candidate[str]], bar: dict[str, float]) -> bool:
    if not ranking or "hidden" in ranking[0].evidence or page.memo.get(WEIGH_ALL):
        return False
    return ranking[0].score >= sum(NAME.weigh(page, **bar).values())


def _is_beyond_doubt(page: Page, only_h1: Node, name: str) -> bool:
    """A title has its very words, and the markup or the URL agrees. Most pages need no weighing."""
    if page.memo.get(WEIGH_ALL):
        return False
    if declared := declared_name(page):
        is_repeated = name == declared and any(name in title for title in titles(page))
    else:
        is_repeated = (name in titles(page) and _like_url(page, name) > 0.5) or _leads_a_title(page, only_h1, name)
    return is_repeated and 1 < len(name) <= MAX_NAME_LENGTH and "hidden" not in hints_of(only_h1)


def _leads_a_title(page: Page, heading: Node, name: str) -> bool:
    """A shop's name may do that too, so the heading must be marked as a product's name, and be no link."""
    is_products = hints_of(heading) & {"name", "logo"} == {"name"} and link_at(heading) is None
    return is_products and len(word_set(name)) > 1 and any(title.startswith(f"{name} ") for title in titles(page))


def _evidence(page: Page, node: Node, name: str, inherited: InheritedHints) -> dict[str, float]:
    shown, declared = shown_text(page), declared_name(page)
    own, around, line = inherited.own(node), inherited(node), shown.position(node)
    price = next(shown_prices(shown, line - 2, line + 4 * HALF_NEAR_PRICE), None)
    link = link_at(node)
    return NAME.weigh(
        page,
        unproven=True,
        h1=node.tag == "h1" or node.get("aria-level") == "1",
        h2=node.tag == "h2",
        lower_heading=node.tag in ("h3", "h4"),
        marked_as_name=is_marked_as_name(node),
        is_declared_name=word_set(name) == word_set(declared or ""),
        like_declared_name=overlap(name, declared) if declared else 0,
        like_page_title=max((_resemblance(name, title) for title in titles(page)), default=0),
        starts_page_title=node.tag != "h1" and any(title.lower().startswith(name.lower()) for title in titles(page)),
        like_url=_like_url(page, name),
        price_follows=nearness(price.line - line, HALF_NEAR_PRICE) if price else 0,
        shop_name=is_shop_name(page, name)
        or (_is_masthead(page, node) and not share_in(name, f"{slug(page)} {declared}")),
        in_footer=node.tag != "h1" and next(node.iterancestors("footer"), None) is not None,
        logo="logo" in own,
        unlike_titles=bool(titles(page)) and not share_in(name, " ".join([declared or "", slug(page), *titles(page)])),
        question=node.tag != "h1" and name.endswith("?"),
        is_price=price is not None and shown.text[price.start : price.end].replace("\n", " ") == name,
        byline=(node.tag != "h1" or link is not None) and not own.isdisjoint(("brand", "subtitle")),
        link=link is not None
        and len(text_of(link)) * 2 > len(name)
        and page.resolve(link.get("href", "")) not in (page.url, page.canonical),
        breadcrumb="breadcrumb" in around and node.tag not in ("h1", "h2"),
        hidden="hidden" in around,
        elsewhere=not around.isdisjoint(("related", "basket", "popup", "sticky", "review")),
    )


def _with_repeats(page: Page, heading: Candidate[str], inherited: InheritedHints) -> Candidate[str]:
    """Where the titles say little, the breadcrumbs and the picture's description still repeat the name."""
    shown = shown_text(page)
    repeats = (shown.nodes[line] for line in islice(_lines_with(shown, f"\n{heading.value}\n"), 3))
    in_breadcrumbs = any(
        node is not heading.node and node.tag != "a" and "breadcrumb" in inherited(node) for node in repeats
    )
    is_copy = not heading.evidence.keys().isdisjoint(("link", "breadcrumb"))
    doubt = 0 if is_copy else 1 - heading.evidence.get("like_page_title", 0) / NAME.weights(page)["like_page_title"]
    more = NAME.weigh(
        page,
        ends_breadcrumbs=in_breadcrumbs * doubt,
        names_a_picture=(heading.value in _picture_names(page)) * doubt,
    )
    return Candidate(heading.value, heading.source, {**heading.evidence, **more}, heading.node)


@per_page
def _picture_names(page: Page) -> frozenset[str]:
    return frozenset(picture.get("alt", "").strip() for picture in page.tagged("img"))


def _lines_with(shown: ShownText, part: str) -> Iterator[int]:
    found = shown.text.find(part)
    while found >= 0:
        line = shown.line_at(found + 1)
        yield line
        found = shown.text.find(part, shown.offset(line + 1) - 1 + (part[0] != "\n"))


def _title_repeats(page: Page) -> Iterator[Node]:
    """The elements whose text is part of a title or of the declared name."""
    shown = shown_text(page)
    stated = "\n".join([declared_name(page) or "", *titles(page)]).lower()
    # A third of a title is enough to be its name; less is a word that the title happens to have too.
    shortest = max(3, min((len(name_in_title(page, title)) for title in titles(page)), default=0) // 3)
    for line, node in zip(shown.lines, shown.nodes, strict=True):
        if len(line) >= shortest and line.lower() in stated and node.tag != "option":
            yield _whole_heading(node, stated)


def _title_paraphrases(page: Page) -> Iterator[Node]:
    """The elements that word a title differently."""
    shown = shown_text(page)
    for title in titles(page)[:1]:
        name = name_in_title(page, title)
        for word in sorted(name.split(), key=len)[-2:]:
            for line in islice(_lines_with(shown, word), 4 * MAX_PER_KIND):
                if overlap(shown.lines[line], name) > 0.5 and shown.nodes[line].tag != "option":
                    yield _whole_heading(shown.nodes[line], title)


def _whole_heading(node: Node, stated: str) -> Node:
    """The brand, the model and the size may each have an element of their own within one heading."""
    heading = next(node.iterancestors(*_HEADINGS), None)
    if heading is not None:
        return heading
    parent = node.getparent()
    if node.tag in INLINE and parent is not None and len(parent) <= 4 and all(len(part) < 2 for part in parent):
        return parent if share_in(text_of(parent), stated) == 1 else node
    return node


def _like_url(page: Page, name: str) -> float:
    return share_in(name, slug(page)) * min(1, len(word_set(name)) / 3)


def _is_masthead(page: Page, node: Node) -> bool:
    """Whether the heading is in the site's own header, outside the main content."""
    in_header = next(node.iterancestors("header"), None) is not None
    outside = next(node.iterancestors("main", "article", "section"), None) is None
    return in_header and outside and next(page.root.iter("main"), None) is not None


def _resemblance(name: str, title: str) -> float:
    """Titles add slogans to the name, so lying wholly within one counts for as much as matching it."""
    return (overlap(name, title) + share_in(name, title) * min(1, len(word_set(name)) / 2)) / 2
