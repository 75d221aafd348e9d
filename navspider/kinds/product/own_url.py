"""A product's URL without the parameters that only tell how it was reached."""

import re

from navspider.kinds.identity.signs import Signs, slug_words
from navspider.kinds.identity.url_keys import is_noise
from navspider.page.classifier.outline import word_set
from navspider.page.url_parts import split_url
from navspider.page.urls import origin_of
from navspider.words import words

_NUMBERS = re.compile(r"[0-9_]*")
_PRODUCT_ID = re.compile(r"products?_?id|id_product", re.IGNORECASE)


def own_url(url: str, signs: Signs) -> str:
    """Any parameter may be some shop's product id, so they stay unless what is left is known to name this product."""
    path, _, query = url.partition("?")
    pairs = query.split("&") if query else []
    kept = [pair for pair in pairs if not _tells_the_way(*pair.partition("=")[::2])]
    if len(kept) == len(pairs):
        return url
    shorter = f"{path}?{'&'.join(kept)}" if kept else path
    if signs.canonical and signs.canonical.partition("?")[0] == path:
        is_enough = set(split_url(signs.canonical).query) <= set(split_url(shorter).query)
    elif signs.canonical and _says_as_much(signs.canonical, shorter):
        return signs.canonical  # the shop has named it, so it is sure to work
    else:
        name = word_set(signs.name)
        is_named = 2 * len(name & slug_words(path.rstrip("/"))) > len(name)
        is_enough = is_named or any(map(_PRODUCT_ID.fullmatch, split_url(shorter).names))
    return shorter if is_enough else url


def _says_as_much(canonical: str, url: str) -> bool:
    """It is on the same site, and not that of a whole family of products."""
    theirs, ours = split_url(canonical), split_url(url)
    lost = {name for name, _ in set(ours.query) - set(theirs.query)}
    if ids := set(filter(_PRODUCT_ID.fullmatch, ours.names)):
        is_as_exact = lost <= ids | words("routing_keys")
    else:
        is_as_exact = not lost and theirs.segments[-1:] == ours.segments[-1:]
    return is_as_exact and origin_of(canonical) == origin_of(url)


def _tells_the_way(name: str, value: str) -> bool:
    listed, name = words("listing_parameters"), name.lower()
    return name in listed or (f"{name}=" in listed and bool(_NUMBERS.fullmatch(value))) or is_noise(name, value)
