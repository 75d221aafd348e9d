"""A fingerprint of each row of a board or forum index, which tells a later crawl where there is news."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache, partial
from hashlib import blake2b
from itertools import islice, takewhile

from navspider.extraction.dates import TIME, find_date, machine_date
from navspider.extraction.post_roles import name_of
from navspider.extraction.shown import shown_text
from navspider.page import Link, Node, Page, text_of
from navspider.page.paging import without_tokens
from navspider.words import words

# From a title's link up to its row.
MAX_ROW_DEPTH = 7
# A row is a line or two. Anything larger holds many.
MAX_ROW_LINKS = 40
# A count or a date with its label; longer texts are titles and previews.
MAX_NEWS_LENGTH = 60

_COUNT = re.compile(r"\(?(?:[^\W\d]+:? )?\d[\d,. ]*[km]?(?: [^\W\d]+)?\)?", re.I)
_WORDS = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_])|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+")


def row_fingerprints(page: Page) -> dict[str, str]:
    """For each URL that a row links to, a digest that a new reply changes, and that readers and the clock do not.

    A link that is in no row with a count or a date has no entry, so nothing is known of it.
    """
    rows: dict[Node, list[Link]] = {}
    is_row = cache(partial(_is_row, with_news=_elements_with_news(page)))
    for link in page.links:
        # The outermost: a cell with a date and a link looks like a row too.
        around = reversed(list(islice(link.node.iterancestors(), MAX_ROW_DEPTH)))
        if (row := next(filter(is_row, around), None)) is not None:
            rows.setdefault(row, []).append(link)
    found: dict[str, list[str]] = {}
    heads_views = cache(_heads_views)
    for row, links in rows.items():
        news = _news(row, links, page.language, heads_views)
        for url in {link.url for link in links}:
            found.setdefault(url, []).append(news)
    return {url: blake2b(repr(news).encode(errors="replace"), digest_size=8).hexdigest() for url, news in found.items()}


def _is_row(node: Node, with_news: set[Node]) -> bool:
    """It shows a count or a date, and is no list of such things."""
    if node not in with_news or node.tag in ("table", "tbody", "body", "html", "main"):
        return False
    if not 0 < len(list(islice(node.iter("a"), MAX_ROW_LINKS + 1))) <= MAX_ROW_LINKS:
        return False
    for holder in (node, *node, *(inner for child in node for inner in child)):
        if len(holder) < 2 or holder.tag == "tr" or holder not in with_news:
            continue
        if len(telling := [child for child in holder if child in with_news and _has_cells(child)]) > 1:
            shapes = Counter(map(_shape, telling))
            titled = (child for child in holder if shapes[_shape(child)] > 1 and _has_title(child))
            if len(list(islice(titled, 2))) > 1:
                return False
    return True


def _shape(node: Node) -> tuple[object, ...]:
    return (node.tag, name_of(node), *(child.tag for child in node))


def _has_cells(node: Node) -> bool:
    return len(node) > 1 or (len(node) == 1 and len(node[0]) > 1)


def _has_title(node: Node) -> bool:
    return any(any(map(str.isalpha, text_of(link))) for link in node.iter("a"))


def _texts(row: Node) -> list[tuple[str, Node]]:
    pairs = [(text, owner) for node in row.iter() for text, owner in ((node.text, node), (node.tail, node.getparent()))]
    return [
        (" ".join(text.split()), owner)
        for text, owner in pairs
        if text and not text.isspace() and owner is not None and owner is not row.getparent() and owner.tag != "script"
    ]


def _elements_with_news(page: Page) -> set[Node]:
    """Those that show a count or a date, and all around them."""
    found: set[Node] = set()
    shown = shown_text(page)
    for text, node in zip(shown.lines, shown.nodes, strict=True):
        if (
            node not in found
            and len(text) < MAX_NEWS_LENGTH
            and (_COUNT.fullmatch(text) or _is_date(text, page.language))
        ):
            found.update(list(takewhile(lambda above: above not in found, node.iterancestors())), [node])
    return found


@lru_cache(maxsize=5_000)
def _is_date(text: str, language: str) -> bool:
    return find_date(text, language) is not None


def _news(row: Node, links: list[Link], language: str, heads_views: Callable[[Node], bool]) -> str:
    """The row's links (to the last post, and to who wrote it), its counts other than views, and its exact times."""
    texts = _texts(row)
    counts = [(text, node) for text, node in texts if _COUNT.fullmatch(text) and not _is_date(text, language)]
    kept = [(text, node) for text, node in counts if not _counts_views(text, node, row)]
    unlinked = [count for count in kept if count[1].tag != "a"]
    if len(kept) == len(counts) > 1 and unlinked and heads_views(_list_of(row)):
        kept.remove(unlinked[-1])  # under a heading, views come after replies
    stamps = [machine_date(node.get("datetime", "")) for node in row.iter("time")]
    clocks = [] if kept or any(stamps) else TIME.findall(text_of(row))
    return repr(([without_tokens(link.url) for link in links], [text for text, _ in kept], stamps, clocks))


def _counts_views(text: str, node: Node, row: Node) -> bool:
    labels = [text]
    for step in islice((node, *node.iterancestors()), 3):
        around = text_of(step)
        if step is row or len(re.findall(r"\d[\d,.]*", around)) > 1:
            break
        labels += [around, step.get("class", ""), step.get("title", "")]
    return _mentions_views(" ".join(labels))


def _list_of(row: Node) -> Node:
    around = list(islice(row.iterancestors(), 2)) or [row]
    return around[0 if around[0].tag == "table" else -1]


def _heads_views(rows: Node) -> bool:
    return any(_mentions_views(text) for text in islice(rows.itertext(), 150) if len(text.strip()) < 20)


@lru_cache(maxsize=5_000)
def _mentions_views(text: str) -> bool:
    return any(word.lower() in words("board_views") for word in _WORDS.findall(text))
