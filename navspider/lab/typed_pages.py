"""Gathers pages whose type is known, from labelled pages and labelled recordings."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from random import Random
from zlib import crc32

from navspider.lab.labelled_pages import FOLDS, domain_of, fold_of, labelled_pages
from navspider.lab.recording import Recording, recordings_in
from navspider.page import Page
from navspider.page.classifier.page_type import KINDS

# A site's pages of one type are much alike; its "other" pages are of many layouts.
PER_SITE_AND_TYPE = 25
OTHERS_PER_SITE = 70

_SOFTWARE = re.compile(r"(?:\S+ \()?([\w.-]+)")


@dataclass(frozen=True, slots=True)
class TypedPage:
    page: Page
    kind: str
    site: str
    fold: int | None  # None for an invented page
    source: str = ""  # the name of its file or recording; an invented page has none
    is_recorded: bool = False


def labelled_typed_pages(folders: list[Path]) -> Iterator[TypedPage]:
    """Articles, soft 404s and whatever else is not one of the model's types count as "other"."""
    for row in labelled_pages(folders):
        if label := str(row.get("page_type") or "").strip().lower():
            url, kind = row["url"], label if label in KINDS else "other"
            yield TypedPage(Page(row["html"], url), kind, domain_of(url), fold_of(url), row["file"])


def typed_pages(folders: list[Path], leave_out: Collection[str] = ()) -> Iterator[TypedPage]:
    yield from labelled_typed_pages(folders)
    for recording in recordings_in(folders, leave_out):
        for kind, urls in sample_urls(recording).items():
            for reply in map(recording.reply, urls):
                if reply.status == 200 and reply.page:
                    yield TypedPage(reply.page, kind, recording.name, fold_by_software(recording), recording.name, True)


def fold_by_software(recording: Recording) -> int:
    """Sites of one software share a fold, if their source reads "shop.example (Magento 2)" or "Magento 2"."""
    named = _SOFTWARE.match(str(recording.truth.get("source", "")))
    return crc32((named[1] if named else recording.name).lower().encode()) % FOLDS


def sample_urls(recording: Recording) -> dict[str, list[str]]:
    """By type. Half are the first recorded, where a site's rarer layouts are, and half are drawn from the rest."""
    by_kind = defaultdict(list)
    for url, facts in recording.truth.get("urls", {}).items():
        # A blog's or a manual's index is no shop's category.
        is_index = facts.get("type") == "category" and recording.truth.get("kind") == "content"
        by_kind[facts["type"] if facts.get("type") in KINDS and not is_index else "other"].append(url)
    samples = {}
    for kind, urls in by_kind.items():
        half = (OTHERS_PER_SITE if kind == "other" else PER_SITE_AND_TYPE) // 2
        samples[kind] = urls[:half] + Random(0).sample(urls[half:], min(half, len(urls[half:])))
    return samples
