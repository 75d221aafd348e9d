"""Holds back changes that are likelier a fault than news when most of a site's records have them at once.

A redesign empties a field, a lost cookie switches the currency, and a misread separator makes prices a hundredfold.
A record with such a sign waits until its site's run ends, when it is known how many have it.
"""

import logging
import re
from decimal import Decimal, InvalidOperation

from navspider.items import Record, is_filled
from navspider.kinds import Price
from navspider.kinds.registry import kind_named
from navspider.store.data import key_of
from navspider.store.state import SiteState

logger = logging.getLogger(__name__)

JUMP, ABSENT = "jump", "absent"  # the other signs are named after the field that was lost

MASS_SHARE = 0.5
MIN_MASS = 5  # fewer lost fields are just what happens in a small shop
MIN_RECORDS = 10  # and a few prices may well jump together, or a few listed products go
JUMP_FACTOR = 5  # a site-wide sale takes off less than four fifths
MAX_HELD = 1_000  # whole records wait in memory; beyond this many, the share so far decides

_NOT_FOUND = re.compile(r"\bHTTP (?:404|410)\b")


def is_absent(draft: Record) -> bool:
    """With scope=urls: the input's row says that its page is no more."""
    return draft["type"] == "error" and bool(_NOT_FOUND.search(draft["error"]))


class Doubts:
    def __init__(self, state: SiteState, by_host: bool = False) -> None:
        """`by_host`: the records are of many sites, and each is judged by itself."""
        self._by_host = by_host
        self._had = state.table("doubts.had")  # by sign, how many records could have shown it
        self._lost = state.table("doubts.lost")  # and how many did
        self._held = state.table("doubts.held")
        self._withheld = state.table("doubts.withheld")
        # By record: the new `fields` that were read and not stored, and whether an `alarm` was raised over them.
        self._seen = state.table("doubts.seen", lasting=True)
        self._settled = False

    @property
    def alarm(self) -> str | None:
        return " ".join(map(self._sentence, sorted(self._withheld))) or None

    @property
    def withheld(self) -> int:
        """How many records were read, and were not believed."""
        return sum(count for name, count in self._withheld.items() if _sign_in(name) != ABSENT)

    def as_last_read(self, old: Record) -> Record:
        """What a 304 confirms: the page as it was last read, which may not be what was stored."""
        seen = self._seen.get(key_of(old))
        return old | seen["fields"] if seen else old

    def holds(self, key: str) -> bool:
        return key in self._held

    def holds_back(self, draft: Record, old: Record) -> bool:
        if self._settled:
            return False
        possible = _vital_fields(old)
        possible += [JUMP] * bool(_vital_price(old)) + [ABSENT] * ("input" in old and old["type"] != "error")
        for name in self._named(possible, old):
            self._had[name] = self._had.get(name, 0) + 1
        signs = self._signs(draft, old)
        for name in signs:
            self._lost[name] = self._lost.get(name, 0) + 1
        if signs and len(self._held) < MAX_HELD:
            logger.debug("Holding back the record of %r until its site's run ends, for: %r.", old["url"], signs)
            self._held[key_of(draft)] = draft
            self._remember(draft, old, alarm=False)
            return True
        return False

    def withholds(self, draft: Record, old: Record) -> bool:
        """For a draft that is not held back. True: the stored record is to stay as it is."""
        if name := next(filter(self._is_mass, self._signs(draft, old)), None):
            logger.debug("Keeping the stored record of %r, because most records show this: %r.", old["url"], name)
            self._withheld[name] = self._withheld.get(name, 0) + 1
            self._remember(draft, old, alarm=True)
        elif self._seen and (key := key_of(old)) in self._seen:
            del self._seen[key]
        return name is not None

    def settle(self) -> list[Record]:
        """The drafts that waited, and are to be entered now."""
        self._settled = True
        return [self._held.take(key) for key in list(self._held)]

    def _signs(self, draft: Record, old: Record) -> list[str]:
        """A jump or an absence that raised an alarm before is believed now. A lost field never is."""
        seen = self._seen.get(key_of(old)) if self._seen else None
        reported = old | seen["fields"] if seen and seen["alarm"] else old
        if is_absent(draft):
            return self._named([] if reported["type"] == "error" else [ABSENT], old)
        signs = [name for name in _vital_fields(old) if not is_filled(draft.get(name))]
        price = _vital_price(old)
        if (
            price
            and _jumps(price, draft, old)
            and (_jumps(price, draft, reported) or not is_filled(reported.get(price)))
        ):
            signs.append(JUMP)
        return self._named(signs, old)

    def _named(self, signs: list[str], old: Record) -> list[str]:
        return [f"{old['site']} {sign}" for sign in signs] if self._by_host else signs

    def _remember(self, draft: Record, old: Record, alarm: bool) -> None:
        names = ["type"] if is_absent(draft) else kind_named(old["type"]).differences(old, draft)
        self._seen[key_of(old)] = {"fields": {name: draft.get(name) for name in names}, "alarm": alarm}

    def _is_mass(self, name: str) -> bool:
        count, total = self._lost.get(name, 0), self._had.get(name, 0)
        if name in self._withheld:
            return True
        if _sign_in(name) not in (JUMP, ABSENT):
            return bool(count >= max(MIN_MASS, MASS_SHARE * total))
        return bool(total >= MIN_RECORDS and count > MASS_SHARE * total)

    def _sentence(self, name: str) -> str:
        host, _, sign = name.rpartition(" ")
        share = f"{f'On {host}, ' if host else ''}{self._lost[name]:,} of {self._had[name]:,}"
        if sign == JUMP:
            return (
                f"{share} prices changed their currency or moved fivefold or more; "
                "those records stay unchecked, with their old values, until the next run agrees."
            )
        if sign == ABSENT:
            return f"{share} known pages vanished at once; they are marked gone if the next run agrees."
        return f"{share} records lost their {sign}, as after a redesign; they stay unchecked, with their old values."


def _sign_in(name: str) -> str:
    return name.rpartition(" ")[2]


def _vital_fields(record: Record) -> list[str]:
    """Those that it has a value for."""
    fields = kind_named(record["type"]).declared
    return [name for name, field in fields.items() if field.vital and is_filled(record.get(name))]


def _vital_price(record: Record) -> str | None:
    kind = kind_named(record["type"])
    return next((name for name in _vital_fields(record) if isinstance(kind.field(name), Price)), None)


def _jumps(price: str, new: Record, old: Record) -> bool:
    if new.get("currency") and old.get("currency") and new["currency"] != old["currency"]:
        return is_filled(old.get(price))
    if new.get(price) == old.get(price):
        return False
    try:
        low, high = sorted(Decimal(str(one.get(price))) for one in (new, old))
    except InvalidOperation:
        return False
    return high > 0 and high >= JUMP_FACTOR * low
