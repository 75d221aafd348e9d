"""Lets a site whose journal is damaged start afresh from its stored records, which keep their ids."""

from navspider.items import Record
from navspider.runs.job.store_link import StoreLink
from navspider.runs.site.revisits import KnownUrl
from navspider.store.data import Stored, key_of
from navspider.store.state import SiteState

DAMAGE = "The saved state of {} was damaged, so it was crawled afresh; its stored records were kept."


class Recovery:
    """A record's id depends on how it was first found, so a crawl without its state may give it another."""

    def __init__(self, state: SiteState) -> None:
        self._facts = state.table("recovery")
        self._unmatched = state.table("recovery.unmatched", lasting=True)  # stored ids, by URL
        self._matched = state.table("recovery.matched", lasting=True)  # stored ids, by the crawl's

    @property
    def was_needed(self) -> bool:
        """In this run."""
        return "needed" in self._facts

    def begin(self) -> None:
        self._facts["needed"] = True

    def add(self, record: Record, site_state: SiteState) -> None:
        """Before the crawl is opened. It will ask for the record's URL, and so notice if it is gone."""
        if "input" not in record:  # those are filed by their input, whatever their id
            self._unmatched[record["url"]] = record["id"]
            if record["change"] != "gone":
                known = site_state.table("known", KnownUrl, lasting=True)
                known[record["id"]] = KnownUrl(record["url"], 0.0, record["type"])

    async def look_up(self, draft: Record, link: StoreLink) -> tuple[Record, Stored | None]:
        """The draft under the id that it is stored with, and the stored record."""
        if draft["id"] in self._matched:
            draft = draft | {"id": self._matched[draft["id"]]}
        stored = await link.look_up(key_of(draft))
        if stored is None and draft["url"] in self._unmatched:
            stored = await link.look_up(self._unmatched.take(draft["url"]))
            if stored is None or not _is_same_thing(stored.record, draft):
                return draft, None
            self._matched[draft["id"]] = stored.record["id"]
            draft = draft | {"id": stored.record["id"]}
        if stored and self._unmatched.get(stored.record["url"]) == draft["id"]:
            del self._unmatched[stored.record["url"]]
        return draft, stored


def _is_same_thing(old: Record, draft: Record) -> bool:
    """A shop may give a URL to another product."""
    return any(old.get(name) and old[name] == draft.get(name) for name in ("name", "title", "sku", "gtin"))
