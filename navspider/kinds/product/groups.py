"""Makes one record of a product whose variants have pages of their own, once all of those have been read."""

import logging
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile

from navspider.items import Record
from navspider.kinds.identity.url_keys import address_key, slug_of
from navspider.kinds.product.group_signs import GroupSigns
from navspider.kinds.product.similarity import overlap
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# Whole records wait in memory. Past this many, the group that has waited longest is handed in.
MAX_WAITING = 5_000
# Variants' names differ in an option. Names with less in common than this share a placeholder for a group id.
MIN_NAME_OVERLAP = 0.4
_BEST_FIRST = ("InStock", "PreOrder", "BackOrder", "OutOfStock")
_EDGES = " -–—,/|:("


@dataclass(slots=True)
class Member:
    url: str
    fields: Record
    options: dict[str, str]  # as its markup declares them
    group_name: str | None
    group_code: str | None


class VariantGroups:
    """A group has the id of the page that was first found of it, and keeps its pages from run to run."""

    def __init__(self, state: SiteState) -> None:
        self._by_key: Table[list[str]] = state.table("groups.keys", lasting=True)  # the group, and its name
        self._of_page: Table[str] = state.table("groups.members", lasting=True)  # by a page's own id
        self._urls: Table[dict[str, str]] = state.table("groups.urls", lasting=True)  # by group and page id
        self._read: Table[Member] = state.table("groups.read", Member)  # by page id
        self._open: Table[str] = state.table("groups.open")  # the URL that was last heard of, by group
        self._counts: Table[int] = state.table("groups.counts")

    @property
    def joined(self) -> int:
        """How many pages have given no record of their own."""
        return self._counts.get("joined", 0)

    def __contains__(self, thing: str) -> bool:
        return thing in self._of_page

    def join(self, thing: str, signs: GroupSigns, name: str) -> None:
        known = (self._by_key[key] for key in signs.keys if key in self._by_key)
        name = signs.name or name
        group = next((group for group, other in known if overlap(name, other) >= MIN_NAME_OVERLAP), thing)
        for key in signs.keys:
            if key not in self._by_key:
                self._by_key[key] = [group, name]
        self._of_page[thing] = group

    def open(self, thing: str, url: str) -> list[str]:
        """Returns the URLs that showed the group's other pages in earlier runs."""
        group = self._of_page[thing]
        urls = self._urls.get(group, {})
        needs = [] if group in self._open else [earlier for other, earlier in urls.items() if other != thing]
        self._urls[group] = urls | {thing: url}
        self._open[group] = url
        if len(self._urls[group]) > 1:
            logger.debug("Page read as a variant: %r, of the record %s, since the site says so.", url, group)
        return needs

    def add(self, thing: str, member: Member) -> None:
        self._read[thing], self._open[self._of_page[thing]] = member, member.url

    def remove(self, thing: str, url: str) -> None:
        """Its page is gone. The product is only when all of them are."""
        group = self._of_page[thing]
        self._urls[group] = {other: its for other, its in self._urls[group].items() if other != thing}
        self._open[group] = url

    def take(self, is_last: bool) -> list[tuple[str, str, Record | None]]:
        """The id, URL and fields of the records that wait no longer. One that is gone has no fields."""
        if not is_last and len(self._read) <= MAX_WAITING:
            return []
        found: list[tuple[str, str, Record | None]] = []
        for group in list(self._open) if is_last else [next(iter(self._open))]:
            url = self._open.take(group)
            members = [self._read.take(thing) for thing in self._urls[group] if thing in self._read]
            members.sort(key=lambda member: (len(member.url), member.url))
            if len(members) < len(self._urls[group]):
                logger.debug("No record %s: the page of one of its variants could not be read.", group)
            else:
                found.append((group, members[0].url, _merged(members)) if members else (group, url, None))
            self._counts["joined"] = self.joined + max(0, len(members) - 1)
        return found


def _merged(members: list[Member]) -> Record:
    """The first page speaks for the product, apart from what differs between its variants."""
    first, pages = members[0], [member.fields for member in members]
    if len(members) == 1:
        return first.fields
    names = [str(fields["name"] or "").split() for fields in pages]
    agreed = takewhile(lambda words: len(set(words)) == 1, zip(*names, strict=False))
    shared = " ".join(words[0] for words in agreed).strip(_EDGES)
    name = next(filter(None, (member.group_name for member in members)), shared or first.fields["name"])
    has_parent = all(address_key(other.url).startswith(_stem(first.url)) for other in members[1:])
    is_only_parent = has_parent and first.fields["name"] == name and not (first.options or first.fields["variants"])
    variants = {
        variant["sku"] or variant["gtin"] or repr(variant["options"]): variant
        for member in members[is_only_parent:]
        for variant in _variants_on(member, name or "", members)
    }
    comparable = [fields for fields in pages if fields["currency"] == first.fields["currency"]]
    cheapest = min(comparable if first.fields["price"] else pages, key=_amount)
    states = {fields["availability"] for fields in pages}
    codes: Record = {key: None for key in ("sku", "mpn", "gtin") if len({fields[key] for fields in pages}) > 1}
    if "sku" in codes:
        code = next(filter(None, (member.group_code for member in members)), None)
        codes["sku"] = first.fields["sku"] if is_only_parent else code
    specifications = first.fields["attributes"].items()
    return {
        **first.fields,
        **codes,
        **{key: cheapest[key] for key in ("price", "regular_price", "currency", "price_unit")},
        "name": name,
        "availability": next((state for state in _BEST_FIRST if state in states), None),
        "variants": list(variants.values()),
        "images": list(dict.fromkeys(url for fields in pages for url in fields["images"])),
        "attributes": {k: v for k, v in specifications if all(fields["attributes"].get(k, v) == v for fields in pages)},
    }


def _variants_on(member: Member, name: str, members: list[Member]) -> list[Record]:
    """The page's own offer, or each of its sizes. A page that lists the whole group has named them already."""
    fields = member.fields
    label = str(fields["name"] or "").removeprefix(name).strip(f"{_EDGES})") or slug_of(address_key(member.url))
    options = member.options or {"variant": label}
    # A form's bare list of sizes would lose the page's price and stock.
    if not any(variant["price"] for variant in fields["variants"]):
        return [{"options": options, **{key: fields[key] for key in ("sku", "gtin", "price", "availability")}}]
    chosen = {value.casefold() for variant in fields["variants"] for value in variant["options"].values()}
    codes = {variant["sku"] for variant in fields["variants"]} - {None}
    others = (variant["sku"] for other in members if other is not member for variant in other.fields["variants"])
    if not chosen.isdisjoint(map(str.casefold, options.values())) or not codes.isdisjoint(others):
        return list(fields["variants"])
    return [variant | {"options": options | variant["options"]} for variant in fields["variants"]]


def _stem(url: str) -> str:
    return address_key(url).removesuffix(".html")


def _amount(fields: Record) -> Decimal:
    return Decimal(fields["price"] or "Infinity")
