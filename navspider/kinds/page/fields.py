"""The fields of a page that is wanted for its own sake."""

import re
from itertools import islice

from navspider.items import Record
from navspider.kinds import Field, Kind, Text, Texts
from navspider.page import Node, Page, text_of
from navspider.page.content import content_text, heading_of, is_logo, main_of
from navspider.page.structured import things
from navspider.page.tokens import run_together
from navspider.page.urls import site_of

DESCRIPTION_CHARACTERS = 512
_MAX_HEADINGS = 30
_TITLE_PARTS = re.compile(r"\s+(?:[-|–—·•»«/]|::)\s+|\s*[|｜]\s*")
_KEYWORD_SEPARATORS = re.compile(r"[,;，、]")


class PageKind(Kind):
    name = "page"
    target = "navspider.kinds.page.target:PageTarget"
    fields = (
        Field("name", lambda page, _: _name(page) or None, vital=True),
        Text("description", lambda page, _: _description(page), in_report=True),
        Texts("keywords", lambda page, _: _keywords(page)),
        Text("text", lambda page, _: content_text(page), vital=True),
        Field("page_type", compared=False, selectable=False, in_report=True),  # `page_record` adds it
        Field("schema", lambda page, _: things(page), selectable=False),
    )


page_fields = PageKind().read_fields


def page_record(page: Page, models: str | None) -> Record:
    from navspider.page.classifier.page_type import page_type  # an export needs the declaration without the models

    return {**page_fields(page), "page_type": page_type(page, models).kind}


def _description(page: Page) -> str | None:
    return " ".join(page.meta.get("description", "").split()) or content_text(page)[:DESCRIPTION_CHARACTERS] or None


def _keywords(page: Page) -> list[str]:
    keywords = (" ".join(keyword.split()) for keyword in _KEYWORD_SEPARATORS.split(page.meta.get("keywords", "")))
    return list(dict.fromkeys(filter(None, keywords)))


def _name(page: Page) -> str:
    """A heading that the title confirms, else the `h1`, else the title without the site's name."""
    title = page.title or page.meta.get("og:title", "")
    parts = [part for part in _TITLE_PARTS.split(title) if part]
    own_parts = [part for part in parts if not _names_the_site(page, part)]
    nodes = sorted(islice(page.tagged_in_body("h1", "h2"), _MAX_HEADINGS), key=lambda node: node.tag != "h1")
    headings = [
        text for node in nodes if not is_logo(page, node) and (text := _label(node)) and not _names_the_site(page, text)
    ]
    # Titles mostly begin with the page's name and end with the site's, which some themes put into an `h1` too.
    leading = (text for text in headings if own_parts and _opens(text, " ".join(own_parts), own_parts[0]))
    if confirmed := next(leading, None):
        return confirmed
    first = heading_of(page)
    heading = next((_label(node) for node in nodes if node.tag == "h1" and text_of(node) == first), first)
    is_masthead = _names_the_site(page, heading) or (len(own_parts) > 1 and heading == parts[-1] and _is_above(page))
    return heading if heading and not is_masthead else next(iter(own_parts or parts), heading)


def _opens(heading: str, title: str, first_part: str) -> bool:
    """Whether the title begins with the heading, and that is all of its first part."""
    letters = run_together(heading)
    return len(letters) >= len(run_together(first_part)) > 0 and run_together(title).startswith(letters)


def _label(heading: Node) -> str:
    """Without the sign that documentation tools append as a link to the heading itself."""
    text = text_of(heading)
    for link in heading.iter("a"):
        if (sign := text_of(link)) and not run_together(sign):
            text = text.removesuffix(sign).removeprefix(sign).strip()
    return text


def _is_above(page: Page) -> bool:
    """Whether the `h1` stands in the site's frame, not in the content."""
    return not content_text(page).startswith(heading_of(page)) or next(main_of(page).iter("h2"), None) is not None


def _names_the_site(page: Page, text: str) -> bool:
    host = site_of(page.url)
    names = (page.meta.get("og:site_name", ""), host, host.partition(".")[0])
    return bool(text) and run_together(text) in map(run_together, filter(None, names))
