"""Decides what one site's crawl sends next: a probe, a revisit, the navigator's choice, or a retry."""

from collections import deque

from navspider.navigate.frontier import Lead, Purpose
from navspider.navigate.navigator import Navigator
from navspider.runs.site.account import Account, Came, Entry
from navspider.runs.site.evidence import ROBOTS_FORBID
from navspider.runs.site.health import Health
from navspider.runs.site.messages import CrawlRequest
from navspider.runs.site.news import News
from navspider.runs.site.retries import Retries
from navspider.runs.site.revisits import Revisits
from navspider.runs.site.url_filter import UrlFilter
from navspider.traps.traps import Traps

# The key of a record's revisit: its URL's own key is already taken, so that links to it are not followed.
_REVISIT = "again "


def revisit_key(record: str) -> str:
    return _REVISIT + record


def revisited_record(key: str) -> str:
    return key.removeprefix(_REVISIT) if key.startswith(_REVISIT) else ""


class Dispatcher:
    def __init__(
        self,
        site: str,
        navigator: Navigator,
        gate: UrlFilter,
        traps: Traps,
        revisits: Revisits,
        news: News | None,
        account: Account,
        retries: Retries,
        health: Health,
    ) -> None:
        self.in_flight: dict[CrawlRequest, str | None] = {}  # each visit's key; a probe has none
        self._site, self._navigator, self._gate, self._traps = site, navigator, gate, traps
        self._revisits, self._news = revisits, news
        self._account, self._retries, self._health = account, retries, health
        if news and news.compares:
            revisits.put_listings_first()
        self._frontier = navigator.frontier
        self._postponed: deque[str] = deque()
        self._ready: tuple[CrawlRequest, str | None] | None = None

    def has_next(self, opened: bool) -> bool:
        if self._ready is None:
            if probe := self._traps.probe():
                self._ready = CrawlRequest(probe, self._site, "probe"), None
            elif key := self._choose(opened):
                self._ready = self._request(key, self._frontier.leads[key]), key
        return self._ready is not None

    def send(self) -> CrawlRequest:
        assert self._ready, "has_next comes first"
        (request, key), self._ready = self._ready, None
        self.in_flight[request] = key
        return request

    def revisit(self, name: str) -> bool:
        """Queues a page from an earlier run, unless this run has already been there."""
        known = self._revisits.known[name]
        return self.again(revisit_key(name) if known.type else self._gate.key(known.url), known.url)

    def again(self, key: str | None, url: str) -> bool:
        if key is None or key in self._frontier.done or key in self._frontier.in_flight or not self._gate.permits(url):
            return False
        self._navigator.urge(key, url, Purpose.AGAIN)
        return True

    def ask_witness(self) -> bool:
        """Asks again for a page that worked, to learn whether the whole site has turned."""
        if witness := self._health.witness:
            self._navigator.urge(f"{Purpose.WITNESS} {len(self._frontier.done)}", witness, Purpose.WITNESS)
        return witness is not None

    def _request(self, key: str, lead: Lead) -> CrawlRequest:
        if lead.via:
            return CrawlRequest(lead.url, self._site, lead.group, lead.via[-1])
        known = self._revisits.known.get(revisited_record(key))
        chosen_by_user = self._navigator.purpose(lead) in (Purpose.START, Purpose.EXAMPLE)
        return CrawlRequest(
            lead.url, self._site, lead.group, lead.source, known.conditions if known else {}, chosen_by_user
        )

    def _choose(self, opened: bool) -> str | None:
        navigator = self._navigator
        while True:
            if opened and self._revisits and not self._frontier.urgent():
                self._queue_revisit()
            if not (best := navigator.peek()):
                if (key := self._take_postponed()) or not (opened and self._queue_owed()):
                    return key
                continue
            if not navigator.has_room(*best):
                return None
            key, lead = best[0], navigator.launch(*best)
            if navigator.purpose(lead):
                return key
            if self._turned_down(key, lead):
                continue
            # Without a stop rule, only the order keeps filter pages from looking like the way to new targets.
            if navigator.stop_rule.enabled or lead.urgent or not self._traps.postpones(lead.url):
                return key
            navigator.park(key)
            self._postponed.append(key)

    def _queue_owed(self) -> bool:
        """Last of all. Pages that were missing when the crawl ended may be the start of an outage."""
        if self._retries.queue_next():
            return True
        if self.in_flight:
            return False
        last = (debt for debt in self._account.debts() if debt.entry.answers_before == self._health.answers)
        return (any(debt.state == "absent" for debt in last) and self.ask_witness()) or self._retries.plan()

    def _take_postponed(self) -> str | None:
        while self._postponed:
            lead = self._frontier.leads.get(self._postponed[0])
            if lead and self.in_flight and self._traps.postpones(lead.url):
                break
            key = self._postponed.popleft()
            if lead and not self._turned_down(key, self._navigator.launch(key, 0.0)):
                return key
        return None

    def _queue_revisit(self) -> None:
        news = self._news
        if news and news.compares and not all(revisited_record(key or "") for key in self.in_flight.values()):
            return  # a board that is on its way may vouch for the rest
        while name := self._revisits.take():
            known = self._revisits.known[name]
            if news and not known.is_unfinished and news.is_quiet(known):
                self._revisits.pass_over(name)
            elif self.revisit(name):
                return

    def _turned_down(self, key: str, lead: Lead) -> bool:
        """What has been learned since the link was filed may make it needless."""
        now = self._gate.key(lead.url) or key
        twin = now != key and not lead.via and (now in self._frontier.done or now in self._frontier.in_flight)
        refusal = None if twin else self._gate.refusal(lead.url, self._navigator.leads_on(lead))
        if refusal == "robots" and self._navigator.promises.of_forbidden(lead):
            self._account.enter(key, lead, Entry(lead.asked, Came.REFUSED, ROBOTS_FORBID))
        if twin or refusal:
            self._navigator.drop(key)
        return twin or refusal is not None
