"""Names the family of a URL: by its own looks, or by how it follows from the page that links to it.

In a pattern `#` is a number, `*` a segment or a query, and `**` the rest of a path.
"""

import re
from functools import lru_cache
from typing import Literal, NamedTuple

from navspider.traps.split_url import SplitUrl, is_token, split_url
from navspider.words import words

# counter: one number runs. views: one path under many queries. folder: paths that lead to each other.
# dated: URLs that hold a date. listed: URLs that look alike and are linked from elsewhere.
Sort = Literal["counter", "views", "folder", "dated", "listed"]

NUMBER = re.compile(r"(%[0-9A-Fa-f]{2})|\d+")
_NUMBER_OR_MASK = re.compile(f"{NUMBER.pattern}|#")
DATE = re.compile(
    r"(?=\d{4})(?:(?<=[/=_-])(?:1[89]|2[01])\d\d(?=(?:[-/_]|%2F)W?\d\d?(?:$|[-/_&.%T])|(?:0[1-9]|1[0-2])(?:[0-3]\d)?(?:$|[/&.]))"
    r"|(?:(?<=year=)|(?<=jahr=)|(?<=[?&]y=))\d{4}(?!\d)|(?<=[=/]\d\d[-./]\d\d[-./])(?:19|2[01])\d\d(?!\d))"
)
# Deeper folders are mostly names: of a category, an author, a product.
_NAMED_FOLDERS = 2
_SLUG = re.compile(r"[^\W\d]+[-_+]+[^\W\d]+[-_+]|%")
_ENDING = re.compile(r"\.[a-z]{2,5}$")


class Pattern(NamedTuple):
    text: str
    sort: Sort


ANYWHERE = Pattern("/**", "folder")


@lru_cache(maxsize=2_000)
def without_numbers(text: str) -> str:
    return NUMBER.sub(lambda match: match[1] or "#", text)


def is_pager(name: str) -> bool:
    return name.lower() in words("pager_parameters")


@lru_cache(maxsize=2_000)
def kin_of(url: str) -> Pattern:
    """URLs that look like this one."""
    address = split_url(url)
    if dated := _dated(address):
        return dated
    names = [name for name in address.names if name not in words("action_dispatchers")]
    shown = [name for name in names if not is_pager(name)] or names
    query = "&".join([*_dispatch(address), *(f"{name}=*" for name in shown)])
    return Pattern(_path_pattern(address) + (f"?{query}" if query else ""), "listed")


def descent(url: str, parent_url: str, parent: Pattern | None) -> Pattern:
    """The family of a link, if it leads to more of what its own page is. `parent` is that page's, if it may pass on."""
    child, source = split_url(url), split_url(parent_url)
    if dated := _dated(child):
        return dated
    same_script = child.path == source.path and _dispatch(child) == _dispatch(source)
    in_views = parent is not None and parent.sort == "views"
    filters = sum(not is_pager(name) for name in child.names) > len(_dispatch(child))
    if not (in_views and filters and len(child.pairs) > 1) and (counter := _counter(child, source, parent)):
        return counter
    if same_script and child.pairs and (in_views or set(child.names) >= set(source.names)):
        return Pattern(f"{_path_pattern(child)}?{'&'.join([*_dispatch(child), '*'])}", "views")
    if child.path == source.path:
        return kin_of(url)
    folder = _common_folder(child, source)
    wider = parent and parent.sort == "folder" and parent != ANYWHERE and folder.startswith(parent.text[:-2])
    return parent if parent and wider else Pattern(f"{folder}**", "folder")


def _dispatch(address: SplitUrl) -> list[str]:
    """`route=product/category` is to a script what a path is elsewhere."""
    return sorted(f"{name}={_mask(value)}" for name, value in address.pairs if name in words("action_dispatchers"))


@lru_cache(maxsize=2_000)
def _mask(segment: str) -> str:
    return "*" if is_token(segment) else without_numbers(segment)


def _path_pattern(address: SplitUrl) -> str:
    if not address.segments:
        return "/"
    *folders, last = address.segments
    named = [
        _mask(folder) if depth < _NAMED_FOLDERS and not _SLUG.search(folder) else "*"
        for depth, folder in enumerate(folders)
    ]
    ending = _ENDING.search(last)
    is_script = address.pairs and (not folders or (ending and not ending[0].startswith(".htm")))
    return "/".join(["", *named, _mask(last) if is_script or last.isdigit() else "*"])


def _dated(address: SplitUrl) -> Pattern | None:
    if match := DATE.search(address.path):
        # A date followed by a title is an article's address.
        if _SLUG.search(address.path, match.end()):
            return None
        return Pattern(without_numbers(address.path[: match.start()]) + "DATE**", "dated")
    if address.pairs and DATE.search(f"?{address.query}"):
        return Pattern(f"{_path_pattern(address)}?{'&'.join([*_dispatch(address), 'DATE'])}", "dated")
    return None


def _counter(child: SplitUrl, source: SplitUrl, parent: Pattern | None) -> Pattern | None:
    """Only the numbers that run, or have run, are masked: two books on one shelf are two families."""
    mine, theirs = (address.path + (f"?{address.query}" if address.pairs else "") for address in (child, source))
    if mine != theirs and without_numbers(mine) == without_numbers(theirs):
        if parent and parent.sort == "counter" and without_numbers(parent.text) == without_numbers(mine):
            theirs = parent.text
        others = _NUMBER_OR_MASK.finditer(theirs)
        return Pattern(NUMBER.sub(lambda own: own[0] if next(others)[0] == own[0] else own[1] or "#", mine), "counter")
    added = set(child.pairs) - set(source.pairs)
    if child.path == source.path and len(added) == 1 and is_pager((pair := added.pop())[0]) and pair[1].isdigit():
        return Pattern(mine.replace("=".join(pair), f"{pair[0]}=#"), "counter")
    return None


def _common_folder(child: SplitUrl, source: SplitUrl) -> str:
    shared = []
    for mine, theirs in zip(child.segments[:-1], source.segments, strict=False):
        if _mask(mine) != _mask(theirs):
            break
        shared.append(_mask(mine))
    return "/".join(["", *shared, ""])
