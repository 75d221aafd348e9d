"""A fingerprint of each row of a board or forum index, which tells a later crawl which threads have new posts."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from hashlib import blake2b
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from navspider.kinds.thread.dates import TIME, find_date, machine_date
from navspider.kinds.thread.post_roles import name_of
from navspider.page import Link, Node, Page, text_of
from navspider.page.pagination.page_urls import paging_of, without_tokens
from navspider.page.pagination.pager import pager
from navspider.page.shown import shown_text
from navspider.words import words

# From a title's link up to its row.
MAX_ROW_DEPTH = 7
# A row is a line or two. Anything larger holds many.
MAX_ROW_LINKS = 40
# A count or a date with its label; longer texts are titles and previews.
MAX_ACTIVITY_LENGTH = 60

_COUNT = re.compile(r"\(?(?:[^\W\d]+:? )?\d[\d,. ]*[km]?(?: [^\W\d]+)?\)?", re.I)
_PINNED = re.compile(r"(?<![a-z])(?<!not[-_])(?<!no[-_])(?:sticky|pinned|announce)", re.I)
_WORDS = re.compile(r"[A-Z]?[a-z]+(?![^\W\d_])|[A-Z]?[a-z]+(?=[A-Z])|[^\W\d_]+")


class BoardRow(NamedTuple):
    digest: str  # a new reply changes it; readers and the clock do not
    counts: list[str]  # the numbers that it shows, other than views
    urls: list[str]  # the one with the longest label first: mostly what the row is about
    in_main_list: bool  # and not, say, the board's statistics
    dates: list[str]  # as written
    pinned: bool


def board_rows(page: Page) -> list[BoardRow]:
    """A link that is in no row with a count or a date is left out, so nothing is known of it."""
    rows, has_views_column = _rows(page), cache(_has_views_column)
    types = Counter(map(_row_type, rows))
    main = max(types, key=types.__getitem__, default=None)
    found = []
    for row, links in rows.items():
        counts = _counts(row, page.language, has_views_column)
        urls = dict.fromkeys(link.url for link in sorted(links, key=lambda link: -len(text_of(link.node))))
        dates, pinned = _dates(row, links, page.language), _is_pinned(row)
        found.append(BoardRow(_digest(row, links, counts), counts, list(urls), _row_type(row) == main, dates, pinned))
    return found


def _row_type(row: Node) -> tuple[object, ...]:
    """A table's footer is a <tr> too, but has fewer cells."""
    return row.tag, name_of(row), len(row) if row.tag == "tr" else None


def _rows(page: Page) -> dict[Node, list[Link]]:
    paging, with_activity = pager(page).nodes, _elements_with_activity(page)
    own = paging_of(page.url).rest
    # A pager may link to the current page too.
    paging |= {link.node for link in page.links if (link.node.text or "").isdigit() and paging_of(link.url).rest == own}
    links = [link for link in page.links if link.node not in paging]
    is_row = {above: False for node in paging for above in node.iterancestors()}
    for link in links:
        for node in islice(link.node.iterancestors(), MAX_ROW_DEPTH):
            if node not in is_row:
                is_row[node] = _is_row(node, with_activity)
    is_row |= dict.fromkeys(_wrappers([node for node in is_row if is_row[node]]), False)
    rows: dict[Node, list[Link]] = {}
    for link in links:
        # The outermost: a cell with a date and a link looks like a row too.
        if around := [node for node in islice(link.node.iterancestors(), MAX_ROW_DEPTH) if is_row[node]]:
            rows.setdefault(around[-1], []).append(link)
    return rows


def _wrappers(rows: list[Node]) -> Iterator[Node]:
    """What holds a list of rows, however deep, up to an element that is one of several rows itself."""
    shapes = Counter((row.getparent(), _shape(row)) for row in rows if _has_cells(row) and _has_title(row))
    for holder in {parent for (parent, _), count in shapes.items() if count > 1}:
        if holder is not None and holder.tag != "tr":
            yield from takewhile(lambda node: shapes[node.getparent(), _shape(node)] < 2, holder.iterancestors())


def _is_row(node: Node, with_activity: set[Node]) -> bool:
    """It shows a count or a date, and is no list of such things."""
    if node not in with_activity or node.tag in ("table", "tbody", "body", "html", "main"):
        return False
    if not 0 < len(list(islice(node.iter("a"), MAX_ROW_LINKS + 1))) <= MAX_ROW_LINKS:
        return False
    for holder in (node, *node, *(inner for child in node for inner in child)):
        if len(holder) < 2 or holder.tag == "tr" or holder not in with_activity:
            continue
        if len(rows := [child for child in holder if child in with_activity and _has_cells(child)]) > 1:
            shapes = Counter(map(_shape, rows))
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


def _elements_with_activity(page: Page) -> set[Node]:
    """Those that show a count or a date, and all around them."""
    found: set[Node] = set()
    shown = shown_text(page)
    for text, node in zip(shown.lines, shown.nodes, strict=True):
        if (
            node not in found
            and len(text) < MAX_ACTIVITY_LENGTH
            and (_COUNT.fullmatch(text) or find_date(text, page.language) is not None)
        ):
            found.update(list(takewhile(lambda above: above not in found, node.iterancestors())), [node])
    return found


def _counts(row: Node, language: str, has_views_column: Callable[[Node], bool]) -> list[str]:
    texts = _texts(row)
    counts = [(text, node) for text, node in texts if _COUNT.fullmatch(text) and find_date(text, language) is None]
    kept = [(text, node) for text, node in counts if not _counts_views(text, node, row)]
    unlinked = [count for count in kept if count[1].tag != "a"]
    if len(kept) == len(counts) > 1 and unlinked and has_views_column(_list_of(row)):
        kept.remove(unlinked[-1])  # under a heading, views come after replies
    return [text for text, _ in kept]


def _dates(row: Node, links: list[Link], language: str) -> list[str]:
    """A title may name a day too, so dates in the longest label count only if it is nothing else."""
    if stamps := [stamp for node in row.iter("time") if (stamp := node.get("datetime"))]:
        return stamps
    title = max((text_of(link.node) for link in links), key=lambda text: (find_date(text, language) != 0, len(text)))
    texts = [text for text, _ in _texts(row) if len(text) < MAX_ACTIVITY_LENGTH and text != title]
    return [
        f"{text[start:]} {after if TIME.fullmatch(after.strip(', ')) else ''}".strip()
        for text, after in pairwise([*texts, ""])
        if (start := find_date(text, language)) is not None
    ]


def _is_pinned(row: Node) -> bool:
    return bool(_PINNED.search(" ".join(node.get("class", "") for node in (row, *row))))


def _digest(row: Node, links: list[Link], counts: list[str]) -> str:
    """Of the row's links (to the last post, and to who wrote it), its counts and its exact times."""
    stamps = [machine_date(node.get("datetime", "")) for node in row.iter("time")]
    clocks = [] if counts or any(stamps) else TIME.findall(text_of(row))
    activity = repr(([without_tokens(link.url) for link in links], counts, stamps, clocks))
    return blake2b(activity.encode(errors="replace"), digest_size=8).hexdigest()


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


def _has_views_column(rows: Node) -> bool:
    return any(_mentions_views(text) for text in islice(rows.itertext(), 150) if len(text.strip()) < 20)


@lru_cache(maxsize=5_000)
def _mentions_views(text: str) -> bool:
    return any(word.lower() in words("board_views") for word in _WORDS.findall(text))
