"""A link that picks a currency mostly sets a cookie, and would change every price that is read after it."""

from collections import Counter

from navspider.page import Page
from navspider.page.currency_signs import currencies_by_sign
from navspider.page.url_parts import split_url
from navspider.store.state import SiteState, Table
from navspider.words import words


class CurrencySwitch:
    """Some shops spell the current currency out in all their links. That one is no switch."""

    def __init__(self, state: SiteState) -> None:
        self._starting: Table[str] = state.table("traps.currency")

    def learn(self, url: str, page: Page) -> None:
        if "code" in self._starting or not page.links:
            return
        urls = {link.url for link in page.links}
        counts = Counter(code for link in urls if (code := _chosen(link))).most_common(2)
        # A switcher offers each currency once.
        carried = counts and counts[0][1] > 2 * (counts[1][1] if len(counts) > 1 else 1)
        self._starting["code"] = _chosen(url) or (counts[0][0] if carried else "")

    def switches(self, url: str) -> bool:
        return _chosen(url) not in ("", self._starting.get("code"))


def _chosen(url: str) -> str:
    """From `?currency=USD`, `?id_currency=2` or `/currency/usd`."""
    address, names = split_url(url), words("currency_parameters")
    for name, value in address.query:
        # `cur` is also the current page of a list.
        if (name.lower() in names and len(value) <= len("USD")) or (name.lower() == "cur" and _is_a_code(value)):
            return value.upper()
    *_, name, value = ("", "", *address.segments)
    return value.upper() if name.lower() in names and _is_a_code(value) else ""


def _is_a_code(text: str) -> bool:
    code = text.upper()
    return code in currencies_by_sign().get(code, ())
