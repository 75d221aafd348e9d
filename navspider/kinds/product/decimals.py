"""Tells three decimals from thousands: `£3.355` is about three pounds, and `3.355 €` is over three thousand euros."""

import re
from decimal import Decimal
from typing import NamedTuple

from navspider.kinds.product.declared import Offer
from navspider.kinds.product.shown_prices import ShownPrice
from navspider.page.currency_signs import currencies_of
from navspider.page.money import THREE_DECIMALS

_AMBIGUOUS = re.compile(r"\D*[1-9]\d{0,2}([.,])\d{3}\D*")
# In English, nobody groups these by points. A bare `$` may be a peso, of which things do cost thousands.
_WITH_DECIMAL_POINT = frozenset({"GBP", "USD", "CAD", "AUD", "NZD", "SGD"})


class Notation(NamedTuple):
    language: str
    offers: list[Offer]

    def corrected(self, price: ShownPrice, written: str) -> ShownPrice:
        match = _AMBIGUOUS.fullmatch(written) if price.amount >= 1_000 else None
        if match and self._is_decimal_mark(match[1], price.symbol, small := price.amount.scaleb(-3)):
            return price._replace(amount=small)
        return price

    def _is_decimal_mark(self, mark: str, sign: str, small: Decimal) -> bool:
        possible, is_english = set(currencies_of(sign)), self.language[:2] in ("", "en")
        declared = {offer.currency for offer in self.offers if not possible or offer.currency in possible}
        if declared & THREE_DECIMALS:
            return mark == "." or not is_english
        if mark == ".":
            return is_english and ("GBP" in possible if not declared else bool(declared & _WITH_DECIMAL_POINT))
        # Markup that merely copied the page would have its comma.
        return not is_english and any(offer.price == str(small) for offer in self.offers)
