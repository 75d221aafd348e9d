"""Turns the requests that a user's code gives into the job's own, which a checkpoint can hold, and back."""

import json
from typing import Any

from scrapy import Request, Spider
from scrapy.crawler import Crawler
from scrapy.utils.request import request_from_dict

from navspider.middlewares.exchange import CALLBACKS, NAVIGATOR_META, crawl_request_of
from navspider.page.urls import resolve
from navspider.runs.job.own_requests import OwnRequest
from navspider.runs.site.messages import OWN_GROUP

_BYTES = "latin-1"  # gives each byte a character


def without_our_meta(request: Request) -> Request:
    """It may be a copy of one of ours, or carry `response.meta` along."""
    if CALLBACKS not in request.meta:
        return request
    meta = {name: value for name, value in request.meta.items() if not name.startswith("navspider_")}
    if not isinstance(crawl_request_of(request), OwnRequest):
        meta = {name: value for name, value in meta.items() if name not in NAVIGATOR_META}
    is_a_copy = getattr(request.callback, "__module__", "").startswith("navspider.middlewares")
    callback, errback = request.meta[CALLBACKS] if is_a_copy else (request.callback, request.errback)
    return request.replace(meta=meta, callback=callback, errback=errback)


def spelling_of(request: Request) -> str:
    """As the crawl spells URLs."""
    return resolve(request.url, request.url) or request.url


def is_a_plain_link(request: Request, spider: Spider) -> bool:
    """Such a request is the same as the navigator's own for that URL, so one of the two will do."""
    has_more = request.errback or request.cb_kwargs or request.meta or request.cookies or request.dont_filter
    is_plain = request.method == "GET" and not request.body and request.headers.keys() <= {b"Referer"}
    return is_plain and not has_more and request.callback in (None, spider.parse)


def as_own_request(request: Request, crawler: Crawler, site: str, source: str | None) -> OwnRequest:
    fingerprint, saved = crawler.request_fingerprinter.fingerprint(request).hex(), _saved(request, crawler.spider)
    return OwnRequest(
        spelling_of(request), site, OWN_GROUP, source, fingerprint=fingerprint, saved=saved, original=request
    )


def as_scrapy_request(own: OwnRequest, spider: Spider) -> Request:
    if isinstance(own.original, Request):
        return own.original.copy()
    assert own.saved
    headers = {name: [value.encode(_BYTES) for value in values] for name, values in own.saved["headers"].items()}
    return request_from_dict(own.saved | {"headers": headers, "body": own.saved["body"].encode(_BYTES)}, spider=spider)


def _saved(request: Request, spider: Spider | None) -> dict[str, Any] | None:
    """As JSON, not as a pickle: whoever can write to a store is not to run code in its workers."""
    try:
        data = request.to_dict(spider=spider)
        data["headers"] = {
            name.decode(_BYTES): [value.decode(_BYTES) for value in values] for name, values in data["headers"].items()
        }
        data["body"] = request.body.decode(_BYTES)
        data = {name: value for name, value in data.items() if name not in ("_class", "id", "parent_id")}
        saved: dict[str, Any] = json.loads(json.dumps(data))
    except (TypeError, ValueError):
        return None
    return saved if saved == data else None
