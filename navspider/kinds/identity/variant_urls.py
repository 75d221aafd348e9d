"""Whether a parameter that looks like a view, such as `?color=`, chooses a version of one thing or the thing itself."""

import logging
import re
from urllib.parse import unquote_plus

from navspider.kinds.identity.fingerprint import Fingerprint
from navspider.kinds.identity.signs import slug_words
from navspider.kinds.identity.url_keys import address_key, is_noise
from navspider.page.classifier.outline import word_set
from navspider.page.url_parts import split_url
from navspider.store.state import SiteState, Table
from navspider.words import words

logger = logging.getLogger(__name__)

_LANGUAGE_PARAMETERS = frozenset({"lang", "language", "locale", "___store", "___from_store"})
_LANGUAGE_VALUE = re.compile(r"\D*|\d\d?")
_SCRIPT = re.compile(r"\.(?:php|aspx?|jsp|cfm|cgi|do)$")
_DIGIT = re.compile(r"\d")
# "Plane, short", "Plane - short", "Plane (short)"
_OPTION_FOLLOWS = re.compile(r"\s[-–—/|]\s|[,(:（]")


class IdParameters:
    """Those that have told two things apart at one address. They are part of that address from then on."""

    def __init__(self, state: SiteState) -> None:
        self._by_address: Table[list[str]] = state.table("identity.parameters", lasting=True)

    def address(self, url: str) -> str:
        address = address_key(url)
        return address_key(url, frozenset(self._by_address[address])) if address in self._by_address else address

    def learn(self, url: str, other_url: str) -> None:
        """The two show different things. Of several parameters that differ, one is the id: the longest number."""
        address, values = address_key(url), dict(split_url(other_url).query) | dict(split_url(url).query)
        if address == address_key(other_url) and self.address(url) == self.address(other_url):
            names = _differing(url, other_url)
            if ranked := [(not is_noise(one, values[one]), len(_DIGIT.findall(values[one])), one) for one in names]:
                logger.debug("Parameter found to be an id: %r tells %r from %r", max(ranked)[-1], url, other_url)
                self._by_address[address] = [*self._by_address.get(address, []), max(ranked)[-1]]


def is_generic(address: str, name: str) -> bool:
    """`/product.php` or `/shop/item`: it may be any thing's address."""
    if _DIGIT.search(address) or _is_named(address, word_set(name)):
        return False
    last = address.partition("?")[0].rpartition("/")[2].lower()
    return not last or bool(_SCRIPT.search(last)) or last in words("link_item") or last in words("catalogue_folders")


def shared_address(url: str, other_url: str) -> str:
    """The first's path, with the parameters that both have. Any of those may be the id, whatever its name."""
    shared = sorted(pair for pair in set(split_url(url).query) & set(split_url(other_url).query) if not is_noise(*pair))
    path = address_key(url).partition("?")[0]
    return f"{path}?{'&'.join(map('='.join, shared))}" if shared else path


def differ_in_language_only(url: str, other_url: str) -> bool:
    pairs = [pair for each in (url, other_url) for pair in split_url(each).query if not is_noise(*pair)]
    names = _differing(url, other_url)
    differing = [(name, value) for name, value in pairs if name in names]
    return bool(differing) and all(
        name.lower() in _LANGUAGE_PARAMETERS and _LANGUAGE_VALUE.fullmatch(value) for name, value in differing
    )


def are_variants(url: str, one: Fingerprint, other_url: str, other: Fingerprint) -> bool:
    """For two pages under one path that differ in name or code. The path must be one product's, and so the names."""
    names = _differing(url, other_url)
    values = [
        unquote_plus(value) for each in (url, other_url) for name, value in split_url(each).query if name in names
    ]
    options = word_set(" ".join(values))
    mine, theirs = word_set(one.name) - options, word_set(other.name) - options
    common, address = mine & theirs, address_key(url).partition("?")[0]
    is_related = 2 * len(common) > max(len(mine), len(theirs)) or _stem(one.name) == _stem(other.name)
    is_named = _is_named(address, common)
    if is_related and is_named:
        return True
    if is_generic(shared_address(url, other_url), one.name):
        return False
    if one.description == other.description:
        return is_related or bool(common and one.description and is_named)
    return is_related and not any(map(_DIGIT.search, values))


def _differing(url: str, other_url: str) -> set[str]:
    return {name for name, _ in set(split_url(url).query) ^ set(split_url(other_url).query)}


def _is_named(address: str, name_words: set[str]) -> bool:
    return 2 * len(name_words & slug_words(address)) > len(name_words)


def _stem(name: str) -> str:
    return _OPTION_FOLLOWS.split(name, maxsplit=1)[0].strip()
