"""The currency of the chosen price."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from navspider.kinds.product.candidates import Candidate, weigh, winner
from navspider.kinds.product.declared import declared_offers
from navspider.kinds.product.embedded import scripts
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.price import price_candidates
from navspider.page import Page, per_page
from navspider.page.currency_signs import currencies_by_sign, currencies_of
from navspider.page.money import read_money
from navspider.page.urls import site_of

WEIGHTS = {
    "only_meaning_of_sign": 6.0,
    "declared": 5.0,
    "locale_setting": 4.0,
    "in_script": 3.0,
    "country_domain": 2.5,
    "page_language": 2.0,
    "usual_meaning_of_sign": 1.0,
}
_META = ("product:price:currency", "og:price:currency", "product:sale_price:currency", "og:product:price:currency")
_IN_SCRIPT = re.compile(r"""urrency(?:_?[cC]ode)?["']?\s*[:=]\s*(?:\{\s*"active"\s*:\s*)?["']([A-Z]{3})["']""")
_SOLD_WORLDWIDE = frozenset({"co", "io", "ai", "tv", "cc"})
# Signs that the whole world reads one way unless told otherwise. `kr` and `Rs` have no such meaning.
_USUAL = frozenset({"USD", "GBP", "JPY", "RUB"})


@per_page
def currency_candidates(page: Page, locale: str | None = None) -> list[Candidate[str]]:
    """None without a price: a currency is never invented."""
    paid = winner(price_candidates(page))
    if paid is None:
        return []
    signs = [price.symbol for price in focus_of(page).prices if price.amount == paid.value and price.symbol]
    beside = [price.symbol for price in focus_of(page).prices if price.node is paid.node and price.amount == paid.value]
    written = (money.sign for offer in declared_offers(page)[:1] if (money := read_money(offer.price or "")))
    return currencies_for(page, next(filter(None, chain(beside, signs, written)), ""), locale)


def currencies_for(page: Page, sign: str, locale: str | None) -> list[Candidate[str]]:
    """What a currency sign, or the lack of one, means on this page."""
    possible = currencies_of(sign)
    if len(possible) == 1:
        return [Candidate(possible[0], "sign", weigh(WEIGHTS, only_meaning_of_sign=True))]
    if sign and not possible:
        return []
    for source, evidence, code in _clues(page, possible, locale):
        if code in (possible or currencies_by_sign()):
            return [Candidate(code, source, weigh(WEIGHTS, **{evidence: True}))]
    return []


def _clues(page: Page, possible: tuple[str, ...], locale: str | None) -> Iterator[tuple[str, str, str]]:
    """The strongest first, so that the slower ones are seldom looked for."""
    for written in (*(offer.currency for offer in declared_offers(page)), *map(page.meta.get, _META)):
        if written and len(codes := currencies_of(written.upper()) or currencies_of(written)) == 1:
            yield "markup", "declared", codes[0]
    if locale:
        yield from (("setting", "locale_setting", code) for code in _currencies_in(locale))
    for script in scripts(page):
        if match := _IN_SCRIPT.search(script):
            yield "script", "in_script", match[1]
    if possible:
        ending = site_of(page.url).partition(":")[0].rpartition(".")[2]
        if len(ending) == 2 and (ending not in _SOLD_WORLDWIDE or page.language[:2] not in ("", "en")):
            yield from (("url", "country_domain", code) for code in _currencies_in(f"und-{ending}"))
        if page.language not in ("", "en", "en-us"):
            yield from (("language", "page_language", code) for code in _currencies_in(page.language))
        if possible[0] in _USUAL:
            yield "sign", "usual_meaning_of_sign", possible[0]


@lru_cache(maxsize=256)
def _currencies_in(locale: str) -> list[str]:
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    language, *rest = re.split("[-_]", locale.partition(".")[0])
    likely = get_global("likely_subtags").get(language.lower(), "").rpartition("_")[2]
    return list(get_territory_currencies(next((part.upper() for part in rest if len(part) == 2), likely)))
