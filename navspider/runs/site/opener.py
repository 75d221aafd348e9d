"""Starts a site's run: nothing is judged before the start page and all examples are in."""

from navspider.navigate.frontier import Purpose
from navspider.page.urls import origin_of, site_of
from navspider.runs.site.evidence import described
from navspider.runs.site.health import status_if_everywhere
from navspider.runs.site.messages import CrawlResponse
from navspider.runs.site.opening import Opening
from navspider.runs.site.parts import Parts


class Opener:
    def __init__(self, parts: Parts, claims: dict[str, str]) -> None:
        """`claims` tells which seed crawls each site: two start URLs may redirect to one."""
        self._parts, self._claims = parts, claims
        self._first_replies: dict[str, CrawlResponse] = {}
        if not parts.frontier.done and not parts.frontier.leads:
            parts.navigator.urge(Purpose.START, parts.seed.start[0], Purpose.START)
            for url in parts.seed.examples:
                parts.navigator.urge(f"{Purpose.EXAMPLE} {url}", url, Purpose.EXAMPLE)

    def take(self, key: str, response: CrawlResponse) -> dict[str, CrawlResponse]:
        """Holds the replies back until all are in, and gives them, by their keys, if the crawl can go on."""
        parts = self._parts
        self._first_replies[key] = response
        if len(self._first_replies) < len(parts.frontier.leads):
            return {}
        responses, self._first_replies = self._first_replies, {}
        arrived = {key: (parts.frontier.leads[key], responses[key]) for key in sorted(responses, reverse=True)}
        opening = Opening(arrived[Purpose.START], [pair for key, pair in arrived.items() if key != Purpose.START])
        if opening.alive or "name" not in parts.identity:
            parts.identity["name"] = site_of(opening.home)
        if not parts.section and self._claims.setdefault(parts.name, parts.seed.key) != parts.seed.key:
            parts.health.stop("complete", f"It is the same site as {self._claims[parts.name]}, and is crawled there.")
            return {}
        if parts.seed.examples and (opening.alive or len(opening.dead_examples) < len(opening.examples)):
            parts.target.learn_examples(opening.example_pages())
            parts.facts["dead"] = opening.dead_examples
        elif len(parts.seed.start) == 1 and (unread := opening.failure):
            reason = f"The start URL {opening.home} could not be read: {described(unread)}."
            parts.health.stop(status_if_everywhere(unread), reason)
            return {}
        parts.facts["has menus"] = not opening.is_bare
        if dead_end := opening.dead_end:
            parts.facts["dead end"] = dead_end
        parts.facts["opened"] = True
        self._plan(opening)
        return {key: response for key, (_, response) in arrived.items()}

    def _plan(self, opening: Opening) -> None:
        parts = self._parts
        for url in (opening.home, *parts.seed.start):
            parts.gate.include(url)
        if opening.alive and parts.name == parts.seed.key:
            parts.revisits.bring_home(origin_of(opening.home), parts.gate.key)
        parts.navigator.filer.kinds.speak(opening.languages)
        for known in parts.revisits.known.values():
            if known.type and not known.page and (key := parts.gate.key(known.url)):
                parts.navigator.know(key, known.url, known.shows)
        for url in parts.seed.start[1:]:
            parts.navigator.urge(parts.gate.key(url) or url, url, Purpose.START)
        if not parts.section and not (parts.news and parts.news.compares):
            if opening.home != opening.root:
                parts.navigator.suggest(opening.root)
            parts.navigator.filer.file_sitemap_urls(opening.sitemaps, None)
