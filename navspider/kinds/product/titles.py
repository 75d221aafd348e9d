"""What a page's markup and titles call its product, without the shop's name."""

import re
from functools import lru_cache
from urllib.parse import unquote

from navspider.kinds.product.declared import main_product, text
from navspider.kinds.product.similarity import MAX_COMPARED, share_in, tidy
from navspider.page import Page, per_page
from navspider.page.tokens import run_together
from navspider.page.urls import site_of

_TITLE_BREAK = re.compile(r"\s+(?:[|–—•·»:-]|::|//)\s+|\s*[|｜]\s*|[:–]\s+")
# A dash may be part of a name. A bar never is, and neither is a price set off by a dash.
_SECTION_BREAK = re.compile(r"\s*[|｜]\s*|\s(?:::|//)\s|\s-\s[$€£][\d.,]+(?:\s|$)")
# "... at Example.com", "... bei Example"
_AT_SHOP = re.compile(r" [^\W\dA-Z]{2,4} (?=(\S+(?: \S+){0,2})$)")
_COUNTRY_OR_SHOP = re.compile(r" (?:[A-Z]{2}|USA|(?:Official |Online )?(?:Store|Shop|Site))$")


@per_page
def declared_name(page: Page) -> str | None:
    name = text(main_product(page), "name")
    return _without_shop(page, name) if name else None


@per_page
def titles(page: Page) -> list[str]:
    """The Open Graph title, then the page's."""
    written = (tidy(title[:MAX_COMPARED]) for title in (page.meta.get("og:title"), page.title) if title)
    return [name for title in written if (name := _without_shop(page, title))]


@per_page
def slug(page: Page) -> str:
    return unquote(page.url.partition("://")[2].partition("/")[2])


def name_in_title(page: Page, title: str) -> str:
    """The first section, unless the URL clearly repeats another. The rest are categories and slogans."""
    first, *others = list(filter(None, _SECTION_BREAK.split(title))) or [title]
    repeated = (section for section in others if " " in section and share_in(section, slug(page)) == 1)
    name = first if share_in(first, slug(page)) else next(repeated, first)
    return next((name[: at.start()] for at in _AT_SHOP.finditer(name) if is_shop_name(page, at[1])), name)


def is_shop_name(page: Page, name: str) -> bool:
    return not _shop_names(page.meta.get("og:site_name", ""), site_of(page.url)).isdisjoint(_spellings(name))


def _without_shop(page: Page, title: str) -> str:
    breaks = list(_TITLE_BREAK.finditer(title))
    if breaks and is_shop_name(page, title[breaks[-1].end() :]):
        return title[: breaks[-1].start()]
    if breaks and is_shop_name(page, title[: breaks[0].start()]):
        return title[breaks[0].end() :]
    return "" if is_shop_name(page, title) else title


@lru_cache(maxsize=256)
def _spellings(name: str) -> list[str]:
    return [run_together(spelling).removeprefix("www") for spelling in {name, _COUNTRY_OR_SHOP.sub("", name)}]


@lru_cache(maxsize=256)
def _shop_names(declared: str, site: str) -> frozenset[str]:
    labels = site.partition(":")[0].split(".")
    hosts = ("".join(labels[start:end]) for start in (0, 1) for end in (start + 1, None) if start < len(labels) - 1)
    return frozenset(map(run_together, (declared, *hosts))) - {""}
