"""Reads what a page adds to all that its site has shown."""

import re
from collections.abc import Callable

import numpy as np

from navspider.page import Page
from navspider.page.boilerplate import Boilerplate, without_echoes
from navspider.page.classifier.page_type import page_type
from navspider.page.content import content_of, heading_of
from navspider.page.url_parts import shape_of, split_url
from navspider.page.urls import origin_of
from navspider.page.walls import notice_of
from navspider.traps.family import FetchedPage, PageSummary
from navspider.traps.new_links import NewLinks
from navspider.traps.word_hashes import SeenHashes, distinct, figures_in, hashes, not_among, page_words, phrases_of

# About a sentence. A changed name, date or heading makes fewer.
MIN_FRESH_PHRASES = 8
# What is kept of a page while it is in its family's sample.
_MAX_FEATURES = 2_000
_MAX_PROSE = 400
_MIN_PASSAGE = 40
_MAX_PASSAGES = 20_000
_WILDCARD = re.compile(r"[#*]|DATE")
_PRICE = re.compile(r"[$€£¥₹₽]\s?\d|\d\s?[€円元₽]|^\D{0,12}\d+[.,]\d\d\D{0,5}$")
_MAX_PRICE_TEXT = 40
# Its own, a former one and a shipping fee.
_MAX_PRICES_OF_A_PRODUCT = 3


class Summarizer:
    """Its memory is not checkpointed: after a resume pages look fresh for a while, so none is taken for a trap."""

    def __init__(self, key: Callable[[str], str], boilerplate: Boilerplate, models: str | None) -> None:
        self._key = key
        self._models = models
        self._boilerplate = boilerplate
        self._phrases = SeenHashes()
        self._words = SeenHashes()
        self._passages: dict[int, str] = {}

    def summarize(self, page: Page, fetched: FetchedPage, new_links: NewLinks, copy: bool) -> PageSummary:
        content = content_of(page)
        boxes = self._boilerplate.noise_in(page) | self._shown_elsewhere(content.prose, fetched.url)
        prose, pieces, images, links = (
            [part for part in parts if part not in boxes and not self._boilerplate.is_constant(part)]
            for parts in (content.prose, content.pieces, content.images, (link.url for link in page.links))
        )
        words = page_words(page.url, prose, pieces)
        own_words = words.words[not_among(words.words, words.echoes)]
        away = self._links_away(set(links).difference(new_links.onward), fetched)
        features = distinct(np.concatenate([own_words, hashes([*away, *images])]))
        prices = sum(len(piece) <= _MAX_PRICE_TEXT and _PRICE.search(piece) is not None for piece in prose)
        listing = prices > _MAX_PRICES_OF_A_PRODUCT or len(words.prose) * 3 < len(words.words) * 2
        # A photograph or a table of figures is content without a sentence. In a listing they belong to its items.
        new_picture = not listing and self._phrases.add(hashes(images)) > 0
        figures = figures_in([] if listing else prose)
        new_phrases = self._phrases.add(np.concatenate([phrases_of(words), figures]))
        return PageSummary(
            fetched=fetched,
            heading=without_echoes(f"{heading_of(page) or ''.join(prose[:1])} {page.title}", page.url),
            notice=notice_of(page),
            copy=copy,
            digest=hash(features.tobytes()),
            features=features[:_MAX_FEATURES].copy(),
            prose=words.prose[:_MAX_PROSE].copy(),
            listing=listing,
            for_sale=not copy and 1 <= prices <= _MAX_PRICES_OF_A_PRODUCT and (not listing or self._is_product(page)),
            fresh=new_phrases >= MIN_FRESH_PHRASES or new_picture,
            new_words=self._words.add(np.concatenate([own_words, hashes(images[:1]), figures[:1]])),
            items=len(away),
            new_links=new_links.total,
            onward_links=new_links.onward,
            exits=sum(url not in boxes for url in new_links.exits),
        )

    def _is_product(self, page: Page) -> bool:
        return page_type(page, self._models).kind == "product"

    def _shown_elsewhere(self, prose: list[str], url: str) -> set[str]:
        """Passages that were first seen in another part of the site: a tip of the day, a teaser."""
        part = "".join(split_url(url).segments[:-1][:1]) or shape_of(url).text
        if len(self._passages) > _MAX_PASSAGES:
            self._passages.clear()
        passages = (piece for piece in prose if len(piece) >= _MIN_PASSAGE)
        return {piece for piece in passages if self._passages.setdefault(hash(piece), part) != part}

    def _links_away(self, urls: set[str], fetched: FetchedPage) -> set[str]:
        """Two pages of a listing may differ in nothing but these."""
        stem = origin_of(fetched.url) + _WILDCARD.split(fetched.family.text)[0]
        return {self._key(url) for url in urls if not url.startswith(stem) or _is_item(url, fetched)}


def _is_item(url: str, fetched: FetchedPage) -> bool:
    """Whether a link into the page's own folder looks like something that it lists."""
    return shape_of(url) != shape_of(fetched.url) and split_url(url).path != split_url(fetched.url).path
