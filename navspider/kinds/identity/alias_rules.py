"""Learns which part of a URL says what it shows, so that one more alias of a known page is not fetched."""

import logging
import re
from dataclasses import dataclass

from navspider.page.url_parts import is_pager, is_token, shape_of, split_url
from navspider.store.outcome import Trap
from navspider.store.state import SiteState, Table

logger = logging.getLogger(__name__)

# Right predictions, with no wrong one, before a part is trusted.
MIN_HITS = 10
# Fewer are enough to let a URL through.
MIN_HITS_TO_ALLOW = 4
# A rule is tried again after this many refusals, then after four times as many, and so on.
FIRST_RECHECK = 32
# A real shop shows a product under a few categories. More addresses than this for one page are made up.
MAX_REAL_ALIASES = 12
_ID = re.compile(r"\d+")
# A manual in two versions or languages has many pages in common, but not all.
_EDITION = re.compile(r"v\d[\d.]*|\d+\.[\d.x]+|[a-z]{2}(?:[-_][a-zA-Z]{2})?|latest|stable|dev")
_AMBIGUOUS = ""


@dataclass
class AliasRule:
    example: str
    hits: int = 0
    misses: int = 0
    refused: int = 0
    recheck_at: int = FIRST_RECHECK
    endless: bool = False

    def holds(self, min_hits: int = MIN_HITS) -> bool:
        return self.hits >= min_hits and not self.misses


class AliasRules:
    """A rule is `SHAPE PART`: among URLs of that shape, that part names the page. It never refuses an unknown name."""

    def __init__(self, state: SiteState) -> None:
        self._rules: Table[AliasRule] = state.table("traps.alias_rules", AliasRule)
        self._trusted = {name for name, rule in self._rules.items() if rule.holds()}
        self._content: dict[str, str] = {}  # by the value of a part; only a cache, as a miss costs one request
        self._addresses: dict[str, int] = {}  # by content
        self._answers: dict[str, bool] = {}

    def learn(self, url: str, content: str) -> None:
        values = _values(url)
        for part, value in values.items():
            if expected := self._content.get(value):
                for shape in _shapes(url):
                    self._score(f"{shape} {part}", url, expected == content)
        for value in values.values():
            self._content[value] = content if self._content.get(value, content) == content else _AMBIGUOUS

    def is_known(self, url: str) -> bool:
        if not self._trusted:
            return False
        if url not in self._answers:
            known = [(name, value) for name, value in _parts(url) if name in self._trusted and self._content.get(value)]
            if not known:
                return False
            self._answers[url] = self._refuse(known[0][0], self._content[known[0][1]])
        return self._answers[url]

    def names_something_new(self, url: str) -> bool:
        """Whether a part that seems to say what is shown has a value that no page has had."""
        rules = ((self._rules.get(name), value) for name, value in _parts(url))
        values = [value for rule, value in rules if rule and rule.holds(MIN_HITS_TO_ALLOW)]
        return bool(values) and not any(value in self._content for value in values)

    def reports(self) -> list[Trap]:
        endless = {name.partition(" ")[0]: rule for name, rule in self._rules.items() if rule.endless}
        if any(not shape.startswith("/**") for shape in endless):  # the wider shape is the same trap
            endless = {shape: rule for shape, rule in endless.items() if not shape.startswith("/**")}
        evidence = "one page was offered under more than {} addresses; {} addresses of known pages were left"
        return [
            Trap("aliases", shape, evidence.format(MAX_REAL_ALIASES, rule.refused), rule.example, rule.hits)
            for shape, rule in endless.items()
        ]

    def _score(self, name: str, url: str, right: bool) -> None:
        rule = self._rules.get(name) or AliasRule(url)
        rule.hits += right
        rule.misses += not right
        self._rules[name] = rule
        if rule.holds() != (name in self._trusted):
            self._trusted ^= {name}
            change = "learned" if right else "dropped"
            logger.debug("Alias rule %s: %r, at %r: %d right, %d wrong", change, name, url, rule.hits, rule.misses)

    def _refuse(self, name: str, content: str) -> bool:
        rule = self._rules[name]
        self._rules.touch(name)
        if rule.refused >= rule.recheck_at:
            rule.recheck_at *= 4
            return False
        rule.refused += 1
        self._addresses[content] = self._addresses.get(content, 0) + 1
        rule.endless |= self._addresses[content] > MAX_REAL_ALIASES
        return True


def _parts(url: str) -> list[tuple[str, str]]:
    """Each rule that could apply, with the value that it goes by."""
    shapes = _shapes(url)
    return [(f"{shape} {part}", value) for part, value in _values(url).items() for shape in shapes]


def _shapes(url: str) -> tuple[str, str]:
    """The second serves aliases whose folders are made up as well."""
    names = "&".join(f"{name}=*" for name in split_url(url).names)
    return shape_of(url).text, f"/**?{names}" if names else "/**"


def _values(url: str) -> dict[str, str]:
    """By the part of the URL that has them."""
    address = split_url(url)
    paging = ""
    parts = {}
    if address.query:
        paging = "&".join(f"{name}={value}" for name, value in address.query if is_pager(name))
        parts = {f"?{name}": f"{name}={value}" for name, value in address.query if not is_pager(name)}
    edition = "/".join(filter(_EDITION.fullmatch, address.segments[:-1]))
    parts["path"] = address.path
    if address.segments:
        parts["name"] = address.segments[-1]
    if address.segments and not is_token(address.segments[-1]):  # the digits in a token are no id
        ids = _ID.findall(address.path) or [""]
        parts["id"], parts["last-id"] = max(ids, key=len), ids[-1]
    if len(address.segments) > 2:
        parts["folder"] = address.segments[-2]
    return {part: f"{value} {paging} {edition}" for part, value in parts.items() if value}
