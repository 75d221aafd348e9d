"""Gives the items of a user's spider or spider middleware ids that last, and finds those that are gone."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator
from hashlib import blake2b
from typing import Any

from itemadapter import ItemAdapter

from navspider.items import COMMON_FIELDS, Record
from navspider.kinds.target import Finding
from navspider.runs.site.revisits import MASS_LOSS_COUNT, MASS_LOSS_SHARE
from navspider.store.state import SiteState


def own_fields_of(item: Any) -> Record:
    """A field that has the name of one of ours is kept as `own_NAME`."""
    fields = ItemAdapter(item).asdict()
    kept = {name: value for name, value in fields.items() if not (name in ("type", "url") and isinstance(value, str))}
    return {f"own_{name}" if name in (*COMMON_FIELDS, "input") else str(name): value for name, value in kept.items()}


class OwnItems:
    """An item is known by its `id`, else by a `url` that no other of its type has, else by all of its fields."""

    def __init__(self, state: SiteState) -> None:
        self._contents = state.table("own.contents")  # digests of this run's items, by id
        self._read = state.table("own.read")  # by request, the ids that it gave in this run
        self._given = state.table("own.given", lasting=True)  # the same, over all runs
        self._known = state.table("own.known", lasting=True)  # by id: type, URL, and whether it was missed before

    def __len__(self) -> int:
        return len(self._contents)

    def findings(self, items: list[Any], site: str, url: str, source: str | None) -> Iterator[tuple[Finding, Any]]:
        """Without duplicates. `source` names the request that gave them, if these are all that it gives."""
        described = [_described(ItemAdapter(item).asdict()) for item in items]
        sharing = Counter((kind, own_url) for kind, own_url, _, _ in set(described))
        ids = []
        for item, (kind, own_url, own_id, content) in zip(items, described, strict=True):
            by_url = _digest(site, kind, "url", own_url)
            if own_id:
                record_id = _digest(site, kind, "id", own_id)
            elif own_url and sharing[kind, own_url] == 1 and self._contents.get(by_url, content) == content:
                record_id = by_url
            else:
                record_id = _digest(site, content)
            ids.append(record_id)
            if record_id not in self._contents:
                self._contents[record_id] = content
                self._known[record_id] = [kind, own_url or url, False]
                yield Finding(record_id, kind, own_url or url, site, dict), item
        if source and (ids or source in self._given):
            self._read[source] = [*self._read.get(source, ()), *ids]
            self._given[source] = list(dict.fromkeys([*self._given.get(source, ()), *ids]))

    def gone(self, site: str) -> list[Finding]:
        """An item is gone when each request that gave it has been answered again without it."""
        sources = defaultdict(list)
        for source, ids in self._given.items():
            for record_id in ids:
                sources[record_id].append(source)
        missed = [
            record_id
            for record_id, givers in sources.items()
            if record_id not in self._contents and all(source in self._read for source in givers)
        ]
        # When most vanish at once, they are gone only if the next run agrees.
        sudden = {record_id for record_id in missed if not self._known[record_id][2]}
        held_back = sudden if len(sudden) > max(MASS_LOSS_COUNT, MASS_LOSS_SHARE * len(sources)) else set()
        for record_id in held_back:
            self._known[record_id] = [*self._known[record_id][:2], True]
        gone = {one: self._known.take(one) for one in missed if one not in held_back}
        for source, ids in self._read.items():
            unsettled = (one for one in self._given[source] if one in self._known and one not in self._contents)
            self._given[source] = [*dict.fromkeys(ids), *unsettled]
        return [Finding(one, kind, url, site, dict, kind="gone") for one, (kind, url, _) in gone.items()]


def _described(fields: dict[str, Any]) -> tuple[str, str, str, str]:
    """Its type, its own URL and id if it has them, and a digest of it all."""
    kind, url = (value if isinstance(value, str) else "" for value in (fields.get("type"), fields.get("url")))
    own_id = "" if fields.get("id") is None else str(fields["id"])
    return kind or "item", url, own_id, _digest(sorted(fields.items(), key=lambda field: str(field[0])))


def _digest(*parts: object) -> str:
    text = json.dumps(parts, default=lambda value: sorted(map(str, value)) if isinstance(value, set) else str(value))
    return blake2b(text.encode(), digest_size=10).hexdigest()
