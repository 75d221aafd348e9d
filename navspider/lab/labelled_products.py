"""Gathers product pages whose fields are known, from labelled pages and labelled recordings."""

from collections.abc import Collection, Iterator
from pathlib import Path
from random import Random
from typing import Any, NamedTuple
from zlib import crc32

from navspider.lab.labelled_pages import FOLDS, domain_of, fold_of, labelled_pages
from navspider.lab.recording import Recording, recordings_in

# A shop's pages are much alike.
PER_SITE = 12


class LabelledProduct(NamedTuple):
    html: str
    url: str
    labels: dict[str, Any]  # None says that the page has no such value; a missing key says nothing
    site: str = ""  # an invented page has none
    fold: int | None = None
    source: str = ""  # the name of its file or recording


def labelled_products(folders: list[Path], leave_out: Collection[str] = ()) -> Iterator[LabelledProduct]:
    """Without fold 0, so that `navspider evaluate --held-out` stays a fair test."""
    for row in labelled_pages(folders):
        if isinstance(labels := row.get("product"), dict) and (fold := fold_of(row["url"])):
            known = {field: value for field, value in labels.items() if value not in (None, "")}
            yield LabelledProduct(row["html"], row["url"], known, domain_of(row["url"]), fold, row["file"])
    for recording in recordings_in(folders, leave_out):
        if recording.truth.get("kind") == "shop":
            yield from _recorded(recording)


def _recorded(recording: Recording) -> Iterator[LabelledProduct]:
    """A recording's truth is complete for the price, and for each other field that it gives for any product."""
    targets, name = recording.truth.get("targets", {}), recording.name
    absent = dict.fromkeys(["price", *(field for labels in targets.values() for field in labels)])
    urls = {
        facts["target"]: url
        for url, facts in reversed(recording.truth.get("urls", {}).items())
        if facts.get("type") == "product" and facts.get("target") in targets
    }
    fold = 1 + crc32(name.encode()) % (FOLDS - 1)
    for target in Random(0).sample(sorted(urls), min(PER_SITE, len(urls))):
        if page := recording.reply(urls[target]).good_page:
            yield LabelledProduct(page.html, page.url, absent | targets[target], name, fold, name)
