"""The fields of a page that is wanted for its own sake."""

import re
from typing import Any

from navspider.page import Page, text_of
from navspider.page.content import content_text, heading_of, main_of
from navspider.page.structured import things
from navspider.page.urls import site_of

DESCRIPTION_CHARACTERS = 512
_TITLE_PARTS = re.compile(r"\s+(?:[-|–—·•»«/]|::)\s+|\s*[|｜]\s*")
_KEYWORD_SEPARATORS = re.compile(r"[,;，、]")
_NOT_LETTERS = re.compile(r"[\W_]+")


def page_fields(page: Page) -> dict[str, Any]:
    text = content_text(page)
    keywords = (" ".join(keyword.split()) for keyword in _KEYWORD_SEPARATORS.split(page.meta.get("keywords", "")))
    return {
        "name": _name(page) or None,
        "description": " ".join(page.meta.get("description", "").split()) or text[:DESCRIPTION_CHARACTERS] or None,
        "keywords": list(dict.fromkeys(filter(None, keywords))),
        "text": text,
        "schema": things(page),
    }


def _name(page: Page) -> str:
    """A heading that the title confirms, else the `h1`, else the title without the site's name."""
    parts = [part for part in _TITLE_PARTS.split(page.title or page.meta.get("og:title", "")) if part]
    own_parts = [part for part in parts if not _names_the_site(page, part)]
    heading = heading_of(page)
    # Titles mostly end with the site's name, and some themes put that into the `h1`.
    is_masthead = _names_the_site(page, heading) or (len(own_parts) > 1 and heading == parts[-1] and _is_above(page))
    if heading and not is_masthead:
        return heading
    title = " ".join(parts)
    subheadings = (text for node in main_of(page).iter("h1", "h2") if (text := text_of(node)) != heading)
    confirmed = next(
        (
            text
            for text in subheadings
            if text in own_parts or (text and text in page.title and len(text) * 2 > len(title))
        ),
        "",
    )
    return confirmed or next(iter(own_parts or parts), heading)


def _is_above(page: Page) -> bool:
    """Whether the `h1` stands in the site's frame, not in the content."""
    return not content_text(page).startswith(heading_of(page)) or next(main_of(page).iter("h2"), None) is not None


def _names_the_site(page: Page, text: str) -> bool:
    host = site_of(page.url)
    names = (page.meta.get("og:site_name", ""), host, host.partition(".")[0])
    return bool(text) and _letters(text) in map(_letters, filter(None, names))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text.lower())
