"""All of a product's pictures, each once and in the largest size that the page names."""

import re
from functools import lru_cache
from itertools import islice, takewhile

from navspider.kinds.product.candidates import winner
from navspider.kinds.product.declared import main_product, text, values
from navspider.kinds.product.details import image_candidates
from navspider.kinds.product.embedded import json_at
from navspider.kinds.product.focus import ELSEWHERE, focus_of
from navspider.kinds.product.name import product_name
from navspider.kinds.product.sections import roles_of, sections_of
from navspider.page import Node, Page, per_page
from navspider.page.structured import listed
from navspider.page.tree import lineage
from navspider.words import words

MAX_IMAGES = 50
MAX_SEARCHED = 300
# A gallery without a telling class is at most this many levels above its main picture.
GALLERY_LEVELS = 6
# A picture beside the gallery that is declared smaller than this is an icon.
MIN_PIXELS = 40
_FULL_SIZE = (
    *("data-zoom-image", "data-large_image", "data-image-large-src", "data-zoom", "data-zoom-src", "data-full"),
    *("data-large", "data-big", "data-old-hires", "data-image"),
)
_SHOWN = ("data-srcset", "srcset", "data-src", "data-original", "data-lazy-src", "data-lazy", "src")
_SOURCES = {name: rank for rank, name in enumerate((*_FULL_SIZE, *_SHOWN))}
_FILE = re.compile(r"\.(?:jpe?g|png|webp|avif|gif)(?![^?#&.])", re.I)
_SIZE_WORDS = "pico|icon|thumb|thumbnail|small|compact|medium|large|grande|big|zoom|master|original|scaled|lrg|med|full"
_SIZE = re.compile(
    rf"(?:(?:^[ct]?|[-_@.])(?:\d{{2,4}}x\d{{0,4}}[wh]?|x\d{{2,4}}|[23]x|crop_[a-z]+|{_SIZE_WORDS})){{1,4}}$|\._\w{{1,60}}_$"
)
# After a long hash, a round number is a width.
_BARE_WIDTH = re.compile(r"(?<=[0-9a-f]{12})_\d{1,3}[05]$")
_SERVED_SIZE = re.compile(r"(?<=\d)-\d{2,4}-(?:auto|\d{2,4})$")
_WIDTH = re.compile(
    r"(?:[?&](?:w|width|wid|sw)=|\bw_)(\d{2,4})\b|[-_/](\d{2,4})(?:x\d{0,4}|_\d{2,4}_\d|-auto)(?![^-_./@?])"
)
_SMALL = re.compile(r"thumb|small|compact|medium|mini\b|cart_|home_")
_NUMBERED_FOLDER = re.compile(r"(\d+)-[a-z_]+")
_SIZE_PARAMETER = re.compile(r"(?:^|&)(?:w|h|wid|hei|width|height|size|q|qlt|quality|fit|fmt|format|v|\$\w+\$?)\b[^&]*")
_WIDTH_TEMPLATE = re.compile(r"_(?:\{width\}|%7Bwidth%7D)x")
_GALLERY_DATA = re.compile(r'"data"\s*:\s*(?=\[)')
_SRCSET_ENTRY = re.compile(r"(?:^|\s|(?<=\d[wx],))([^\s,]\S{0,2000}+)\s+([0-9]{1,5})(?:\.[0-9]+)?[wx]")
_NOT_A_PHOTO = words("not_photos")
_NO_PICTURE = re.compile(r"^no[-_]?(?:image|photo|pic)")
_WORD = re.compile(r"mp4|[a-z]+")

Source = tuple[str, bool]  # a URL as written, and whether the page offers it as the full size


@per_page
def images(page: Page) -> list[str]:
    """The main picture is the first."""
    main = winner(image_candidates(page))
    if main is None:
        return []
    declared = (text({"image": each}, "image") for each in values(main_product(page), "image")[:MAX_IMAGES])
    stated = [(source.replace("&amp;", "&"), False) for source in dict.fromkeys((main.value, *declared)) if source]
    stated_pictures = {_picture(source) for source, _ in stated}
    # Markup that lists several pictures lists the gallery.
    shown = [] if len(stated_pictures) > 1 else _in_scripts(page) or _gallery(page, main.value, main.node)
    pictures = {_picture(source) for source, _ in shown}
    # A gallery that seems to lack the stated picture has it under another name.
    found = shown if len(pictures) > 1 and pictures.isdisjoint(stated_pictures) else stated
    best: dict[str, Source] = {}
    for source in found + shown if pictures & stated_pictures else found:
        rival = best.setdefault(_picture(source[0]), source)
        if rival != source and (source[1], _width(source[0])) > (rival[1], _width(rival[0])):
            best[_picture(source[0])] = source
    photos = (source for source, _ in best.values() if _is_photo(source, product_name(page) or ""))
    urls = (source if source == main.value else page.resolve(source) for source in islice(photos, MAX_IMAGES))
    return list(dict.fromkeys(filter(None, urls)))


def _is_photo(source: str, name: str) -> bool:
    """A "Logo Tee" has that word in its pictures' names."""
    *folders, file = source.lower().partition("?")[0].rsplit("/", 2)
    said = _NOT_A_PHOTO.intersection(_WORD.findall(f"{folders[-1] if folders else ''}/{file}"))
    return all(word in name.lower() for word in said) and not _NO_PICTURE.search(file)


def _in_scripts(page: Page) -> list[Source]:
    """Magento builds its gallery in the browser."""
    for script in page.scripts:
        if script.get(b"type") == "text/x-magento-init" and "mage/gallery/gallery" in (data := script.text or ""):
            start = _GALLERY_DATA.search(data)
            rows = listed(json_at(data, start.end())) if start else []
            return [(url, True) for row in rows if isinstance(row, dict) and (url := text(row, "full", "img"))]
    return []


def _gallery(page: Page, main_url: str, main: Node | None) -> list[Source]:
    focus, sections = focus_of(page), sections_of(page)
    main = _element_of(page, main_url) if main is None else main
    if main is None:
        return []
    boxes = list(takewhile(lambda box: box not in focus.around_title, (main, *main.iterancestors())))
    marked = [level for level, box in enumerate(boxes) if "gallery" in roles_of(box)]
    box = boxes[: max([GALLERY_LEVELS, *marked]) + 1][-1]
    # Thumbnails often stand in a box of their own, beside that of the main picture.
    beside = [other for other in box.itersiblings() if other not in focus.around_title and len(other)]
    found: dict[Source, Node] = {}
    for part in (box, *(other for other in beside[:3] if "gallery" in roles_of(other))):
        for node in islice(part.iter("img", "a"), 4 * MAX_IMAGES):
            found.setdefault(_source(node), node)
    found.pop(("", False), None)
    if len(found) < 2:
        return list(found)
    own = sections.around(main) | {"gallery"}
    # Badges and icons are kept with the theme, and photos with the catalogue.
    homes = {_home(source) for source in (main_url, _source(main)[0], main.get("src", ""))}
    plain = (each for each, node in found.items() if _home(each[0]) in homes and sections.around(node) <= own)
    return [each for each in plain if focus.hints(found[each]).isdisjoint(("related", "frame", "basket"))]


def _home(source: str) -> str:
    """Its first folder, unless that is an id or a size."""
    path = source.partition("//")[2].partition("/")[2] if "//" in source[:8] else source.lstrip("./")
    folder, slash, _ = path.partition("/")
    return folder if slash and not any(map(str.isdigit, folder)) else ""


def _element_of(page: Page, url: str) -> Node | None:
    """The element that shows the stated picture, or else the first of a marked gallery."""
    stem = _picture(url).rpartition("/")[2].partition("?")[0]
    for node in page.tagged_in_body("img")[: MAX_SEARCHED if stem else 0]:
        is_named = stem in " ".join(node.values()).lower()
        if is_named and _picture(_source(node)[0]) == _picture(url) and _is_own(page, node):
            return node
    marked = (node for box in sections_of(page).classed("gallery")[:3] for node in islice(box.iter("img"), 1))
    return next((node for node in marked if _source(node)[0] and _is_own(page, node)), None)


def _is_own(page: Page, node: Node) -> bool:
    """A gallery is often named after the lightbox that it opens."""
    focus = focus_of(page)
    is_lightbox = ELSEWHERE & focus.hints(node) == {"popup"} and "gallery" in focus.hints(node)
    return is_lightbox or not focus.is_elsewhere(node)


def _source(node: Node) -> Source:
    """Empty for an icon, for a picture that leads to another page, and for one whose link stands for it."""
    if node.tag == "a":
        href = node.get("href", "")
        return (href, True) if _is_file(href) else ("", False)
    link = next((part.get("href", "") for part in lineage(node, 4) if part.tag == "a"), "")
    if link and not _is_file(link) and not link.startswith(("#", "javascript:")) and not _opens_picture(link):
        return "", False
    if (side := node.get("width", "")).isdecimal() and len(side) < 3 and 1 < int(side) < MIN_PIXELS:
        return "", False
    if _is_file(link):
        return link, True
    for name in sorted(filter(_SOURCES.__contains__, node.keys()), key=_SOURCES.__getitem__):
        source = node.get(name, "").strip()
        if name.endswith("srcset"):
            source = max(_SRCSET_ENTRY.findall(source), key=lambda entry: int(entry[1]), default=("",))[0]
        source = _WIDTH_TEMPLATE.sub("", source)
        if ("/" in source or "." in source) and not source.startswith("data:") and "{" not in source:
            return source, name in _FULL_SIZE
    return "", False


def _is_file(href: str) -> bool:
    """Not a link that shares the picture, which has it in its query."""
    return bool(_FILE.search(href.partition("?")[0])) and not href.startswith("javascript:")


def _opens_picture(href: str) -> bool:
    return "image" in href.lower() or "zoom" in href.lower()


@lru_cache(maxsize=256)
def _picture(source: str) -> str:
    """Equal for all sizes and formats of one picture."""
    path, _, query = source.lower().partition("?")
    *folders, file = path.rstrip("/").split("/")
    if not (ending := _FILE.search(file)):
        # An image server's parameters choose a size or a cut. A script's say which picture it is.
        is_script = "." in file or not any(map(str.isdigit, file)) or "id=" in query.replace("wid=", "")
        return f"{file}?{_SIZE_PARAMETER.sub('', query)}" if is_script else _SERVED_SIZE.sub("", file)
    stem, folder = _BARE_WIDTH.sub("", _SIZE.sub("", file[: ending.start()])), folders[-1] if folders else ""
    numbered = _NUMBERED_FOLDER.fullmatch(folder)
    return f"{numbered[1]}/{stem}" if numbered else stem or f"{folder}/"


def _width(source: str) -> int:
    """As far as the URL tells. One that says nothing is likely the original."""
    if stated := _WIDTH.findall(source):
        return int("".join(stated[-1]))
    return 1 if _SMALL.search(source) else 10_000
