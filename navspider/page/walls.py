"""Pages that stand in for the one that was asked for: bot checks, login walls, errors and "not found" notices."""

import re
from urllib.parse import unquote

from navspider.page import Page, per_page, text_of
from navspider.page.content import content_text, heading_of, main_of
from navspider.page.url_parts import split_url
from navspider.words import words

NOT_FOUND = '"not found" notice'
OUTAGE = "an error or maintenance page"
EMPTY = "an empty page"

# A wall says a few sentences. A page with more content than this is there for its own sake.
MAX_WALL_CHARACTERS = 700
# A login page also explains how to register, and a "not found" page suggests where to go.
MAX_NOTICE_CHARACTERS = 1_500
# A notice leads its page; further down, the same words belong to a comment form or a search box.
_OPENING_CHARACTERS = 200
# Bot checks come without the site's menus.
_MAX_BOT_WALL_LINKS = 12
# An error page may link to the home page, and to whom to tell.
_MAX_BARE_LINKS = 2
_SHOWN_WITHOUT_TEXT = ("img", "iframe", "video", "embed", "object")
_CHALLENGE_SCRIPTS = ("_cf_chl_opt", "captcha-delivery.com", "px-captcha", "_Incapsula_Resource", "awsWafCookie")
_WORD = re.compile(r"\d+|[^\W\d_]{4,}")
_TITLE_PARTS = re.compile(r"\s+[-|–—·:»]+\s+|:\s")
# "Page not found" is a notice; "Why the wreck was not found for eighty years" is an article.
_MAX_WORDS_AROUND_PHRASE = 5


def notice_of(page: Page) -> str | None:
    """A wall's name, or `NOT_FOUND`."""
    return wall_of(page) or (NOT_FOUND if says_not_found(page) else None)


@per_page
def wall_of(page: Page) -> str | None:
    """Either "bot wall", "login wall" or None."""
    if _is_bot_wall(page):
        return "bot wall"
    return "login wall" if _is_login_wall(page) else None


@per_page
def says_not_found(page: Page) -> bool:
    headlines = [heading_of(page), *_TITLE_PARTS.split(page.title)]
    if any(_is_not_found_headline(headline) for headline in headlines):
        return len(content_text(page)) <= MAX_NOTICE_CHARACTERS
    text = content_text(page)
    return len(text) <= _OPENING_CHARACTERS and _says(text, "not_found_phrases") and not _is_what_was_asked_for(page)


@per_page
def says_outage(page: Page) -> bool:
    """An error or a maintenance notice, in the headline or as all that the page says."""
    if len(text := content_text(page)) > MAX_WALL_CHARACTERS:
        return False
    headlines = (heading_of(page), *_TITLE_PARTS.split(page.title))
    said = [line for line in headlines if len(line.split()) <= _MAX_WORDS_AROUND_PHRASE + 2]
    said += [text] if len(text) <= _OPENING_CHARACTERS or is_bare(page) else []
    return any(_says(one, "outage_phrases") for one in said) and not _is_what_was_asked_for(page)


def shows_error(page: Page) -> bool:
    """Under its usual heading, in place of its content. Ask only of a page that has turned out to hold nothing."""
    text = content_text(page).replace(heading_of(page), "", 1)
    return len(text) <= _OPENING_CHARACTERS and _says(text, "outage_phrases")


def is_blank(page: Page) -> bool:
    """Not even a script that might fill it."""
    shown = (
        node.tag in _SHOWN_WITHOUT_TEXT or (node.text or "").strip() or (node.tail or "").strip()
        for node in page.body.iter()
    )
    return not any(shown) and not page.scripts and not page.links


def is_bare(page: Page) -> bool:
    """It says little, and comes without the site's menus."""
    return len(page.links) <= _MAX_BARE_LINKS and len(page.text) <= MAX_WALL_CHARACTERS


def _is_what_was_asked_for(page: Page) -> bool:
    """Whether the heading names what the URL does, without merely quoting it."""
    path = unquote(split_url(page.url).path).lower()
    heading = heading_of(page).lower().replace(path, "")
    return not set(_WORD.findall(heading)).isdisjoint(_WORD.findall(path))


def _is_not_found_headline(headline: str) -> bool:
    return headline == "404" or (
        len(headline.split()) <= _MAX_WORDS_AROUND_PHRASE + 2 and _says(headline, "not_found_phrases")
    )


def _is_bot_wall(page: Page) -> bool:
    if page.headers.get("cf-mitigated") == "challenge":
        return True
    if len(page.links) > _MAX_BOT_WALL_LINKS or len(page.text) > MAX_WALL_CHARACTERS:
        return False
    if page.tagged_in_body("textarea"):  # a contact form with a captcha
        return False
    return _says(f"{page.title} {page.text}", "bot_wall_phrases") or (
        not page.links and any(mark in page.html for mark in _CHALLENGE_SCRIPTS)
    )


def _is_login_wall(page: Page) -> bool:
    if not any(node.get("type", "").lower() == "password" for node in main_of(page).iter("input")):
        return _is_bare_login_notice(page)
    text = content_text(page)
    if len(text) > MAX_NOTICE_CHARACTERS:
        return False
    headlines = [heading_of(page), *_TITLE_PARTS.split(page.title)]
    if any(_names_login(headline) or _says(headline, "login_wall_phrases") for headline in headlines):
        return True
    return _says(text, "login_wall_phrases") and not _shows_more_than_a_form(page)


def _is_bare_login_notice(page: Page) -> bool:
    return _says(heading_of(page), "login_wall_phrases") and len(content_text(page)) <= _OPENING_CHARACTERS


def _shows_more_than_a_form(page: Page) -> bool:
    """A short post above "please log in to reply" is still a post."""
    main = main_of(page)
    in_forms = sum(len(text_of(form)) for form in main.iter("form"))
    return next(main.iter("article", "time"), None) is not None or (
        len(content_text(page)) - in_forms > MAX_WALL_CHARACTERS
    )


def _names_login(headline: str) -> bool:
    return f"{headline.lower()} ".startswith(tuple(f"{name} " for name in words("login_headings")))


def _says(text: str, phrases: str) -> bool:
    text = text.lower().replace("’", "'")
    return any(phrase in text for phrase in words(phrases))
