"""With scope=urls, an input that is no URL gets its row like any other, though the crawl never sees it."""

from dataclasses import replace

from navspider.kinds.target import Finding
from navspider.options.options import Options
from navspider.options.seeds import NOT_URLS
from navspider.store.data import key_of


def split_faulty_inputs(options: Options) -> tuple[Options, dict[str, list[Finding]]]:
    """The options without them, and their findings by the site with which they are handed in."""
    *seeds, last = options.seeds
    if last.key != NOT_URLS:
        return options, {}
    rows = [{"input": typed, "error": "not a URL"} for typed in last.inputs[""]]
    findings = [Finding(key_of(row), "error", "", "", row.copy) for row in rows]
    return replace(options, seeds=tuple(seeds)), {seeds[0].key: findings}
