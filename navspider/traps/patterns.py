"""Names the family of a link by how its URL follows from that of the page that shows it."""

import re

from navspider.page.url_parts import (
    ANYWHERE,
    NUMBER,
    Pattern,
    SplitUrl,
    dated_shape,
    is_pager,
    masked,
    path_shape,
    routes_of,
    shape_of,
    split_url,
    without_numbers,
)

_NUMBER_OR_MASK = re.compile(f"{NUMBER.pattern}|#")


def descent(url: str, parent_url: str, parent: Pattern | None) -> Pattern:
    """The family of a link, if it leads to more of what its own page is. `parent` is that page's, if it may pass on."""
    child, source = split_url(url), split_url(parent_url)
    if dated := dated_shape(child):
        return dated
    same_script = child.path == source.path and routes_of(child) == routes_of(source)
    in_views = parent is not None and parent.sort == "views"
    filters = sum(not is_pager(name) for name in child.names) > len(routes_of(child))
    if not (in_views and filters and len(child.query) > 1) and (counter := _counter(child, source, parent)):
        return counter
    if same_script and child.query and (in_views or set(child.names) >= set(source.names)):
        return Pattern(f"{path_shape(child)}?{'&'.join([*routes_of(child), '*'])}", "views")
    if child.path == source.path:
        return shape_of(url)
    folder = _common_folder(child, source)
    wider = parent and parent.sort == "folder" and parent != ANYWHERE and folder.startswith(parent.text[:-2])
    return parent if parent and wider else Pattern(f"{folder}**", "folder")


def _counter(child: SplitUrl, source: SplitUrl, parent: Pattern | None) -> Pattern | None:
    """Only the numbers that run, or have run, are masked: two books on one shelf are two families."""
    mine, theirs = (address.path + (f"?{address.query_string}" if address.query else "") for address in (child, source))
    if mine != theirs and without_numbers(mine) == without_numbers(theirs):
        if parent and parent.sort == "counter" and without_numbers(parent.text) == without_numbers(mine):
            theirs = parent.text
        others = _NUMBER_OR_MASK.finditer(theirs)
        return Pattern(NUMBER.sub(lambda own: own[0] if next(others)[0] == own[0] else own[1] or "#", mine), "counter")
    added = set(child.query) - set(source.query)
    if child.path == source.path and len(added) == 1 and is_pager((pair := added.pop())[0]) and pair[1].isdigit():
        return Pattern(mine.replace("=".join(pair), f"{pair[0]}=#"), "counter")
    return None


def _common_folder(child: SplitUrl, source: SplitUrl) -> str:
    shared = []
    for mine, theirs in zip(child.segments[:-1], source.segments, strict=False):
        if masked(mine) != masked(theirs):
            break
        shared.append(masked(mine))
    return "/".join(["", *shared, ""])
