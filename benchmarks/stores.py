"""Fills a store with a run's records, much faster than a crawl would."""

from dataclasses import replace

from benchmarks.sites import prose
from navspider.store import open_store
from tests.support.storing import checkpoint, record, working

BATCH = 2000
CHANGED_ONE_IN = 50


def fill_store(location, size):
    with open_store(location, write=True) as store:
        session = working(store, lease=3600)
        for first in range(0, size, BATCH):
            batch = checkpoint(
                [_product(n) for n in range(first, min(first + BATCH, size))], finished=first + BATCH >= size
            )
            changed = len(range(0, size, CHANGED_ONE_IN))
            totals = replace(
                batch.result, records=size, filled={"name": size}, changes={"changed": changed, "new": size - changed}
            )
            session.save([replace(batch, result=totals)])
        session.end_run()
        session.close()


def _product(n):
    offer = {"price": f"{n % 900}.50", "availability": "InStock", "gtin": None}
    variants = [{"options": {"size": size}, "sku": f"{n}-{size}", **offer} for size in "SML"] if n % 3 == 0 else []
    change = {"change": "changed", "previous": {"price": "1.00"}} if n % CHANGED_ONE_IN == 0 else {}
    texts = {"name": prose(n, 4), "description": prose(n, 80), "breadcrumbs": ["Tools", "Planes"], "sku": f"JS-{n}"}
    return record(f"{n:020x}", currency="GBP", variants=variants, probability=0.99, **offer, **texts, **change)
