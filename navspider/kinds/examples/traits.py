"""The traits by which one kind of page differs from the others on its site."""

import re
from itertools import islice

import numpy as np

from navspider.kinds.identity.signs import is_side_page, signs_of
from navspider.page import Node, Page
from navspider.page.classifier.cues import LABELS
from navspider.page.classifier.markup import schema_types
from navspider.page.classifier.outline import headline, outline
from navspider.page.classifier.page_type import page_type
from navspider.words import words

Traits = dict[str, frozenset[str]]

# A kind's fixed wording ("Ingredients", "Posted by") comes early; so many labels keep a page's traits few.
MAX_LABELS = 150
MAX_ANCESTORS = 30
MIN_TYPE_PROBABILITY = 0.8
# Deeper folders mostly name a topic or a date.
FIRST_FOLDERS = 2

_DIGITS = re.compile(r"\d+")
_SUBJECTS = frozenset({"BlogPosting", "NewsArticle", "Recipe", "JobPosting", "Event", "Course", "Movie", "ProfilePage"})
_LANGUAGE_FOLDER = re.compile(r"^/[a-z]{2}([-_][a-zA-Z]{2})?(?=/[^/]*[^/\d])")
_NUMBERED = re.compile(r"([a-z]+[-_]?)?#")
_SCRIPTS = ("php", "asp", "aspx", "jsp", "cfm", "cgi", "pl", "do")
_PAIRS = re.compile(r"[&;]")


def traits_of(page: Page, models: str | None) -> Traits:
    """By aspect: its URL, the frame around its headline, what it says that it is, its layout and its wording."""
    return _url(signs_of(page).address) | {
        "frame": _frame(page),
        "subject": _subject(page, models),
        "markup": _markup(page),
        "layout": page.layout,
        "wording": _wording(page),
    }


def _url(address: str) -> Traits:
    """Its folders (`jobs`), the script that makes it (`member.php`, `action=profile`), and its form."""
    path, _, query = _DIGITS.sub("#", _LANGUAGE_FOLDER.sub("", address)).partition("?")
    *folders, last = path.removeprefix("/").split("/")
    pairs = [pair.partition("=") for pair in _PAIRS.split(query) if pair]
    slug, dot, ending = last.rpartition(".")
    first = frozenset(f"{depth}/{name}" for depth, name in enumerate(folders[:FIRST_FOLDERS]))
    route = [f"{key}={value}" for key, _, value in pairs if key.lower() in words("route_parameters")]
    # A slug of words is the page's own; `view.php` and `user-#` are its kind's.
    if (query and ending in _SCRIPTS) or _NUMBERED.fullmatch(slug or last):
        route.append(last)
    shape = [f"depth {len(folders)}" if last or query else "home", *(f"{key}=" for key, _, _ in pairs)]
    if dot and ending.isalpha() and len(ending) <= len("shtml"):
        shape.append(f".{ending}")
    return {"folders": first, "route": frozenset(route), "shape": frozenset(shape)}


def _subject(page: Page, models: str | None) -> frozenset[str]:
    found = page_type(page, models)
    kind = found.kind if found.probabilities[found.kind] >= MIN_TYPE_PROBABILITY and not is_side_page(page) else "other"
    return frozenset({kind, *_SUBJECTS.intersection(schema_types(page))} - {"other"})


def _frame(page: Page) -> frozenset[str]:
    heading = headline(page).node
    nodes = [page.body] if heading is None else [heading, *islice(heading.iterancestors(), MAX_ANCESTORS), page.body]
    return frozenset(f"{node.tag!s}.{name}" for node in nodes for name in _names(node))


def _names(node: Node) -> list[str]:
    return ["", *_DIGITS.sub("", node.get("class", "")).split()]


def _markup(page: Page) -> frozenset[str]:
    graph = (name for name in page.meta if name.startswith(("article:", "product:", "profile:")))
    return frozenset([*schema_types(page), f"og:{page.meta.get('og:type', '')}", *graph])


def _wording(page: Page) -> frozenset[str]:
    shape = outline(page)
    labelled = np.flatnonzero(shape.labels[:, LABELS.column["label"]])
    nodes = (shape.nodes[index] for index in labelled[labelled >= shape.start - 15][:MAX_LABELS].tolist())
    texts = ((node.text or "").strip() or (node.tail or "").strip() for node in nodes)
    return frozenset(_DIGITS.sub("#", text).partition(":")[0] for text in texts)
