"""Tells a page's own pager from the widgets that look like one, by what holds it."""

import re
from itertools import islice

from navspider.page.tree import Node, lineage, raw_text

# From a button to its bar: <nav><ul><li><button>.
BAR_REACH = 4
# A slider's own elements; further out, a name such as "has-slider" speaks of the whole page.
GALLERY_REACH = 5

PAGER_NAME = re.compile(r"pagin|pager|paging|page-?_?(?:nav|link|num)", re.I)
_GALLERY_NAME = re.compile(
    r"galler|galeri|carou?sel|slide|swiper|slick|splide|flickity|\bowl-|lightbox|fancybox|pswp|modal|calendar|datepick"
    r"|(?:image|photo|media|thumb)s?[-_]*(?:count|nav|pag|view)",
    re.I,
)
_UPWARDS = re.compile(r"(?:angle|chevron|arrow|page)[\w-]{0,8}(?:up|top)\b", re.I)
_PICTURES = ("img", "picture", "video")


def names_of(node: Node) -> str:
    return f"{node.get('class', '')} {node.get('id', '')} {node.get('aria-label', '')}"


def is_in_pager(node: Node) -> bool:
    return any(PAGER_NAME.search(names_of(one)) for one in lineage(node, BAR_REACH))


def is_in_gallery(node: Node) -> bool:
    """By name. A listing of pictures may be called a gallery too, but then it holds links to them."""
    named = (one for one in lineage(node, GALLERY_REACH) if _GALLERY_NAME.search(names_of(one)))
    holder = next((one for one in named if one.tag not in ("body", "html", "main")), None)
    return holder is not None and (_is_named_slider(holder) or not _has_titled_links(holder))


def _is_named_slider(node: Node) -> bool:
    return bool(_GALLERY_NAME.search(names_of(node).lower().replace("galler", "").replace("galeri", "")))


def is_beside_pictures(node: Node) -> bool:
    """The closest thing around it that has pictures has nothing else to show."""
    for holder in lineage(node, BAR_REACH):
        pictures = [one for one in islice(holder.iter(*_PICTURES), 50) if not _is_in_control(one)]
        if pictures:
            return not _has_titled_links(holder)
    return False


def is_for_scrolling(node: Node) -> bool:
    """Between arrows that point up and down, "3 / 57" counts the posts of an endless page."""
    bar = [one for one in lineage(node, BAR_REACH + 1) if PAGER_NAME.search(names_of(one))][-1:]
    return any(_UPWARDS.search(one.get("class", "")) for holder in bar for one in islice(holder.iter(), 200))


def _is_in_control(picture: Node) -> bool:
    return any(one.tag == "button" for one in lineage(picture, 3))


def _has_titled_links(holder: Node) -> bool:
    """More than "previous" and "next" would be."""
    titled = (link for link in holder.iter("a") if any(map(str.isalpha, raw_text(link))))
    return len(list(islice(titled, 3))) == 3
