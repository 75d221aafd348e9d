"""What a control's label, icon and container say: a page number, next or previous, a pager or a gallery."""

import re
from functools import lru_cache
from itertools import islice

from navspider.page import Node
from navspider.page.tree import lineage, raw_text
from navspider.words import words

MAX_LABEL = 30

_NUMBER = re.compile(
    r"[\W_]*(?:(?:page|seite|p[aá]gina|第)\s*)?(?<![#$€£.+-])(\d{1,3}(?:[,.]\d{3})|\d{1,6})[\s\]),|页]*", re.I
)
NOT_LETTERS = re.compile(r"[\W\d_]+")
_DIRECTION = re.compile(r"(next|older)|prev(?!iew)|newer", re.I)
_ICON = re.compile(r"(?:chevron|angle|arrow|caret)[\w-]*?(?:(right|forward|next)|left|back|prev)", re.I)
_ARROWS = dict.fromkeys(">›»→▶►⟩❯", 1) | dict.fromkeys("<‹«←◀◄⟨❮", -1) | {">>": 1, "<<": -1}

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


def label_of(node: Node) -> str:
    text = raw_text(node)
    if not text and node.tag == "input":
        return node.get("value", "").strip()
    return text.strip() if len(text) <= MAX_LABEL else " ".join(text.split())


@lru_cache(maxsize=5_000)
def normalised_label(label: str) -> str:
    """As the word lists have it."""
    return NOT_LETTERS.sub(" ", label).strip().lower()


def labelled_step(label: str) -> int:
    """1 for the next page, -1 for the previous one, else 0."""
    wording = normalised_label(label)
    return _ARROWS.get(label) or (wording in words("pager_next")) - (wording in words("pager_previous"))


@lru_cache(maxsize=5_000)
def _named_step(name: str) -> int:
    return _step_of(_DIRECTION.search(name))


@lru_cache(maxsize=5_000)
def _icon_step(name: str) -> int:
    return _step_of(_ICON.search(name))


def _step_of(match: re.Match[str] | None) -> int:
    """In both patterns, the first group is the word for forwards."""
    return 0 if not match else 1 if match[1] else -1


def declared_step(node: Node, labelled: bool) -> int:
    """By a link's attributes, and for one without a label also by its tooltip, its icon or what holds it."""
    if step := _named_step(node.get(b"rel", "")) or _named_step(node.get(b"class", "")):
        return step
    if labelled:
        return 0
    for part in (node, *islice(node.iterdescendants(), 2)):
        for name in ("title", "aria-label", "alt"):
            if (hint := part.get(name)) and len(hint) <= MAX_LABEL and (step := labelled_step(hint)):
                return step
        if step := _icon_step(part.get(b"class", "")):
            return step
    parent = node.getparent()
    return 0 if parent is None else _named_step(parent.get(b"class", ""))


@lru_cache(maxsize=5_000)
def read_label(label: str) -> tuple[int, int]:
    """The page number that a label gives, and the step that it names; 0 for neither."""
    if match := _NUMBER.fullmatch(label):
        return int(match[1].replace(",", "").replace(".", "")), 0
    return 0, labelled_step(label)


def option_value(option: Node) -> str:
    return option.get("value", option.text or "").strip()


def chosen_option(select: Node) -> Node | None:
    return next((option for option in select.iter("option") if option.get("selected") is not None), None)


def shown_option(select: Node) -> Node | None:
    chosen = chosen_option(select)
    return next(select.iter("option"), None) if chosen is None else chosen


def shown_number(field: Node) -> int:
    """What a drop-down list or a box shows, if that is a number; else 0."""
    if field.tag == "select":
        shown = shown_option(field)
        text = "" if shown is None else (shown.text or "").strip()
    else:
        text = field.get("value", "") if field.get("type", "text") in ("text", "number", "tel") else ""
    return int(text) if text.isdecimal() and len(text) <= 6 else 0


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
