"""The currency of the chosen price."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache

from navspider.kinds.product.candidates import Candidate, ranked, winner
from navspider.kinds.product.declared import declared_offers
from navspider.kinds.product.embedded import scripts
from navspider.kinds.product.focus import focus_of
from navspider.kinds.product.price import price_candidates
from navspider.kinds.product.ranker import Ranker
from navspider.kinds.product.stated_prices import stated_prices
from navspider.kinds.product.variants import stated_amount
from navspider.page import Page, per_page
from navspider.page.currency_signs import currencies_by_sign, currencies_of
from navspider.page.money import read_money
from navspider.page.urls import site_of

CURRENCY = Ranker(
    "currency",
    settles="only_meaning_of_sign declared locale_setting",
    supports="in_script country_domain page_language usual_meaning_of_sign",
    rules_out="written_otherwise",
)
_META = ("product:price:currency", "og:price:currency", "product:sale_price:currency", "og:product:price:currency")
_IN_SCRIPT = re.compile(r"""urrency(?:_?[cC]ode)?["']?\s*[:=]\s*(?:\{\s*"active"\s*:\s*)?["']([A-Z]{3})["']""")
# Pesos are written `$ 2.100.000`; US dollars are not.
_POINTS_FOR_THOUSANDS = re.compile(r"\d\.\d{3}(?:\.\d{3}|,\d\d)")
_SOLD_WORLDWIDE = frozenset({"co", "io", "ai", "tv", "cc"})
# Signs that the whole world reads one way unless told otherwise. `kr` and `Rs` have no such meaning.
_USUAL = frozenset({"USD", "GBP", "JPY", "RUB"})


@per_page
def currency_candidates(page: Page, locale: str | None = None) -> list[Candidate[str]]:
    """None without a price: a currency is never invented."""
    paid = winner(price_candidates(page))
    if paid is None:
        return []
    shown = [price for price in focus_of(page).prices if price.amount == paid.value and price.symbol]
    if price := min(shown, key=lambda price: price.node is not paid.node, default=None):
        return currencies_for(
            page, price.symbol, locale, paid.value, focus_of(page).shown.text[price.start : price.end]
        )
    written = (money.sign for offer in declared_offers(page)[:1] if (money := read_money(offer.price or "")))
    return currencies_for(page, next(written, ""), locale, paid.value)


def currencies_for(
    page: Page, sign: str, locale: str | None, amount: Decimal | None = None, written: str = ""
) -> list[Candidate[str]]:
    """What a currency sign, or the lack of one, means on this page."""
    possible = currencies_of(sign)
    if sign not in possible and sign != "€" and (rare := _rare_currency(page, amount)):
        return [Candidate(rare, "markup", CURRENCY.weigh(page, declared=True))]
    if len(possible) == 1:
        return [Candidate(possible[0], "sign", CURRENCY.weigh(page, only_meaning_of_sign=True))]
    if sign and not possible:
        return []
    fitting = possible or currencies_by_sign()
    for source, evidence, code in _statements(page, amount, locale):
        if code in fitting:
            return [Candidate(code, source, CURRENCY.weigh(page, **{evidence: True}))]
    clues: dict[str, dict[str, bool]] = {}
    for evidence, code in _clues(page, possible):
        if code in fitting:
            clues.setdefault(code, {})[evidence] = True
    foreign = bool(_POINTS_FOR_THOUSANDS.search(written))
    return ranked(
        Candidate(
            code,
            "sign" if sign else "script",
            CURRENCY.weigh(page, **signs, written_otherwise=foreign and code == "USD" and "in_script" not in signs),
        )
        for code, signs in clues.items()
    )


def _rare_currency(page: Page, amount: Decimal | None) -> str | None:
    """Many small countries write `$`, `Rs` or `C$` for their own money, and no list of signs has them all."""
    declared = (*(offer.currency for offer in declared_offers(page)[:1]), *map(page.meta.get, _META))
    code = next(filter(None, declared), "").upper()
    if not code or currencies_of(code) or amount not in {None, *stated_prices(page).all}:
        return None
    from babel.core import get_global

    return code if code in get_global("all_currencies") and code != "XXX" else None


def _statements(page: Page, amount: Decimal | None, locale: str | None) -> Iterator[tuple[str, str, str]]:
    """A page may offer its product in several currencies: the offer at the chosen price comes first."""
    offers = declared_offers(page)
    if len({offer.currency for offer in offers}) > 1:
        offers = sorted(offers, key=lambda offer: stated_amount(page, offer.price) != amount)
    for written in (*(offer.currency for offer in offers), *map(page.meta.get, _META)):
        if written and len(codes := currencies_of(written.upper()) or currencies_of(written)) == 1:
            yield "markup", "declared", codes[0]
    if locale:
        yield from (("setting", "locale_setting", code) for code in _currencies_in(locale))


def _clues(page: Page, possible: tuple[str, ...]) -> Iterator[tuple[str, str]]:
    in_scripts = (match[1] for match in map(_IN_SCRIPT.search, scripts(page)) if match)
    if code := next((code for code in in_scripts if code in (possible or currencies_by_sign())), None):
        yield "in_script", code
    if not possible:
        return
    ending = site_of(page.url).partition(":")[0].rpartition(".")[2]
    local = []
    if len(ending) == 2 and (ending not in _SOLD_WORLDWIDE or page.language[:2] not in ("", "en")):
        local += [("country_domain", code) for code in _currencies_in(f"und-{ending}") if code in possible]
    if page.language not in ("", "en", "en-us"):
        local += [("page_language", code) for code in _currencies_in(page.language) if code in possible]
    yield from local
    if possible[0] in _USUAL and not (code or local):
        yield "usual_meaning_of_sign", possible[0]


@lru_cache(maxsize=256)
def _currencies_in(locale: str) -> list[str]:
    from babel.core import get_global
    from babel.numbers import get_territory_currencies

    language, *rest = re.split("[-_]", locale.partition(".")[0])
    likely = get_global("likely_subtags").get(language.lower(), "").rpartition("_")[2]
    return list(get_territory_currencies(next((part.upper() for part in rest if len(part) == 2), likely)))
