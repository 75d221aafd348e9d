"""Reads NAVSPIDER_SITES, and finds the entry for a URL."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from navspider.errors import UserError
from navspider.kinds.registry import target_names
from navspider.options.addresses import whole_url
from navspider.options.options import SiteSettings
from navspider.page.urls import site_of

NO_SETTINGS = SiteSettings()


@dataclass(frozen=True)
class Sites:
    """The entries by site: a host without `www.`, and its port if one was given."""

    entries: Mapping[str, SiteSettings] = field(default_factory=dict)
    homes: Mapping[str, str] = field(default_factory=dict)  # each site's address as the user wrote it

    def of(self, url: str) -> SiteSettings:
        site = self.key_of(url)
        return self.entries[site] if site else NO_SETTINGS

    def key_of(self, url: str) -> str | None:
        """The entry of the URL's own host. A subdomain is another site, and has no part in its parent's secrets."""
        if not self.entries:
            return None
        site = site_of(url)
        return next((key for key in (site, site.rpartition(":")[0]) if key in self.entries), None)


_last_parsed: dict[tuple[int, str], Sites] = {}


def parse_sites(given: object) -> Sites:
    """From a dict, JSON text or None. All components of a crawl ask, and the setting is parsed for the first."""
    if (key := (id(given), repr(given))) not in _last_parsed:
        _last_parsed.clear()
        _last_parsed[key] = _parse(given)
    return _last_parsed[key]


def _parse(given: object) -> Sites:
    if not (mapping := _mapping(given)):
        return Sites()
    from navspider.options.site_schema import read_entry

    entries, homes = {}, {}
    for domain, entry in mapping.items():
        home = whole_url(str(domain))
        if home is None or "*" in home:
            raise UserError(f"NAVSPIDER_SITES has the key {domain!r}, which is not a domain such as 'shop.example'.")
        site = site_of(home)
        if site in entries:
            raise UserError(f"NAVSPIDER_SITES has two entries for {site}; merge them.")
        entries[site], homes[site] = read_entry(site, entry, target_names()), str(domain).strip()
    return Sites(entries, homes)


def _mapping(given: object) -> Mapping[Any, Any]:
    if given and isinstance(given, str):
        try:
            given = json.loads(given)
        except (ValueError, RecursionError) as error:
            raise UserError(f"NAVSPIDER_SITES is not valid JSON: {error}.") from None
    if given and not isinstance(given, Mapping):
        raise UserError('NAVSPIDER_SITES must map domains to their settings, as in {"shop.example": {"delay": 2}}.')
    return given if isinstance(given, Mapping) else {}
