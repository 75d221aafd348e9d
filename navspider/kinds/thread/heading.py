"""A thread's title, and the board that it is in."""

import re
from itertools import islice, takewhile

from navspider.kinds.thread.posts import Cut
from navspider.page import Node, Page, text_of
from navspider.page.tree import lineage
from navspider.page.urls import origin_of

MAX_CANDIDATES = 100
MAX_STEPS = 30

_HEADINGS = {"h1": 2.0, "h2": 1.5, "h3": 0.5}
_NAMING_TAGS = (*_HEADINGS, "h4", "a", "span", "strong", "b", "div", "td", "th", "li", "font")
_SEPARATOR = re.compile(r" [-|•–—·»:]{1,2} ")
_PAGE_SUFFIX = re.compile(r"\s*[-|–,(]\s*(?:page|seite|p[aá]gina|страница|strona) \d+(?: \w+ \d+)?\)?$", re.I)
_BREADCRUMBS = re.compile(r"crumb|linktree|navlinks")
_BREADCRUMB_TAGS = ("nav", "div", "ul", "ol", "p", "span", "td", "a")
_POPUP = re.compile(r"dropdown|popup|pagina|right", re.I)
_ARROWS = frozenset({">", ">>", "->", "›", "»", "→", "►"})
_LABEL = re.compile(r"label|prefix|badge", re.I)
_WORDS = re.compile(r"[^\W_]{3,}")


def thread_title(page: Page, cut: Cut) -> str | None:
    """The part of the <title> that the page repeats above its first post."""
    whole, shared = page.title, page.meta.get("og:title", "")
    stop = cut.regions[0].body if cut.regions else None
    above = set() if stop is None else set(stop.iterancestors())
    nodes: dict[str, list[Node]] = {}
    for node in page.body.iter(*_NAMING_TAGS, *([] if stop is None else [str(stop.tag)])):
        if node is stop or len(nodes) > MAX_CANDIDATES:
            break
        tag, texts = node.tag, [node.text]
        if tag in _HEADINGS:
            texts += [*(child.tail for child in node), None if node in above else text_of(node)]
        for text in texts:
            if text and (text := " ".join(text.split())) and (text in whole or text in shared or tag == "h1"):
                nodes.setdefault(text, []).append(node)
    authors = {post.author for post in cut.posts}
    subjects = [piece.text for region in cut.regions[:1] for piece in region.byline.pieces if piece.bold]
    slug = set(_WORDS.findall(page.url.lower().split("/", 3)[-1]))

    def evidence(text: str) -> float:
        around = [step for node in nodes[text] for step in lineage(node, 3)]
        hrefs = [href for node in around if node.tag == "a" and (href := node.get("href"))]
        return (
            max(_HEADINGS.get(str(node.tag), 0) for node in around)
            + 1.5 * (_is_part(text, whole) or _is_part(text, shared))
            + 1.0 * (text == shared)
            + 1.0 * whole.startswith(text)
            + min(len(text), 40) / 40
            + 1.5 * any(subject.endswith(text) for subject in subjects)
            + 1.0 * (len(slug.intersection(_WORDS.findall(text.lower()))) > 1)
            - 3.0 * any(node.tag == "span" and _LABEL.search(node.get("class", "")) for node in nodes[text][-1:])
            - 3.0 * (text == page.meta.get("og:site_name") or any(_leads_home(page, href) for href in hrefs))
            - 2.0 * (text in authors or not any(map(str.isalpha, text)))
            - 2.0
            * any(text != other and text in other and _is_part(other, whole) and other != whole for other in nodes)
        )

    scores = {text: evidence(text) for text in reversed(nodes)}
    best = max(scores, key=scores.__getitem__, default=None)
    title = best if best and scores[best] >= 2 else _SEPARATOR.split(shared or whole)[0]
    return _PAGE_SUFFIX.sub("", title) or None


def _is_part(text: str, title: str) -> bool:
    """Whether it stands in the title between separators, and not as a word of something longer."""
    before, found, after = title.partition(text)
    return bool(found) and not before.rstrip()[-1:].isalnum() and not after.lstrip()[:1].isalnum()


def _leads_home(page: Page, href: str) -> bool:
    url = page.resolve(href) or ""
    rest = url.removeprefix(page.base_url.partition("?")[0].rpartition("/")[0]).removeprefix(origin_of(url))
    return href[0] != "#" and url != page.url and rest.partition(".")[0] in ("/", "/index") and "?" not in rest


def thread_board(page: Page, cut: Cut, title: str | None) -> str | None:
    """The last step of the breadcrumb trail before the thread itself."""
    stop = cut.regions[0].frame[0] if cut.regions else None
    trails: list[list[str]] = []
    separated: list[Node] = []
    for node in page.body.iter(*_BREADCRUMB_TAGS, *([] if stop is None else [str(stop.tag)])):
        if node is stop or len(trails) + len(separated) > MAX_CANDIDATES:
            break
        if node.tag == "a":
            separated += [node] if _follows_separator(node) else []
        elif _is_breadcrumbs(node):
            trails.append(
                _steps([link for link in islice(node.iter("a"), MAX_STEPS) if not _in_popup(link, node)], title)
            )
    steps = max(reversed(trails), key=len, default=None) or _steps(separated, title)
    return steps[-1] if steps else page.meta.get("article:section")


def _is_breadcrumbs(node: Node) -> bool:
    names = f"{node.get(b'class', '')} {node.get(b'id', '')} {node.get(b'itemtype', '')}"
    return bool(_BREADCRUMBS.search(names.lower())) and not _is_popup(node)


def _steps(links: list[Node], title: str | None) -> list[str]:
    # Where the steps are a list, a second list beside it holds other links.
    lists = [next(link.iterancestors("ol"), None) for link in links]
    links = [link for link, within in zip(links, lists, strict=True) if within is lists[0]]
    labels = (text_of(link) for link in links if link.get("href", "#")[:1] != "#")
    return [label for label in labels if any(map(str.isalpha, label)) and not (title and label.endswith(title))]


def _follows_separator(link: Node) -> bool:
    """A trail with no name still has its arrows."""
    before, parent = link.getprevious(), link.getparent()
    if before is None:
        return parent is not None and (parent.text or "").strip() in _ARROWS
    return ((before.tail or "").strip() or (before.text or "").strip()) in _ARROWS


def _in_popup(link: Node, trail: Node) -> bool:
    return any(map(_is_popup, takewhile(lambda node: node is not trail, link.iterancestors())))


def _is_popup(node: Node) -> bool:
    return "none" in node.get("style", "") or bool(_POPUP.search(node.get("class", "")))
