"""A recording's link graph, and each link's distance on it to the nearest new target."""

from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field

from navspider.lab.answer_key import AnswerKey
from navspider.lab.recording import Recording
from navspider.navigate.places import BOILERPLATE, Places
from navspider.page.url_parts import address_of
from navspider.page.urls import site_of
from navspider.runs.site.messages import redirect_of
from navspider.runs.site.url_filter import is_file
from navspider.traps.url_rules import hard_refusal

# Enough of each kind of page to learn from, without reading ten thousand print views.
PAGES_PER_PATTERN = 60
MAX_PAGES = 1_200
# A link on more than this share of the pages is the site's frame, and nothing new.
FRAME_SHARE = 0.3
# A page with fewer new targets than this mentions targets rather than lists them.
LISTED_TARGETS = 3
FAR = 3


@dataclass(slots=True)
class Vertex:
    shows: str | None
    title: str = ""
    links: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)  # the targets that its own content links to
    redirect: str | None = None


class LinkGraph:
    def __init__(self, recording: Recording, key: AnswerKey) -> None:
        self._key = key
        self.vertices = _walk(recording, key)
        linked = Counter(url for vertex in self.vertices.values() for url in vertex.links)
        self._frame = {url for url, count in linked.items() if count > FRAME_SHARE * len(self.vertices)}
        self._listings = self._find_listings()

    def distance(self, source: str, url: str) -> int | None:
        """None for a link whose page was not read."""
        here, vertex = self.vertices[source], self.vertices.get(url)
        if shows := vertex.shows if vertex else self._key.shows(url):
            return FAR if shows == here.shows else 0
        if vertex is None:
            return None
        if vertex.redirect:
            return FAR - 1 if self._key.shows(vertex.redirect) not in (None, here.shows) else FAR
        if url in self._listings:
            return 1
        return 2 if (vertex.links - here.links - self._frame - {source}) & self._listings else FAR

    def _find_listings(self) -> set[str]:
        """Views of one listing share a title and a path; a target counts for the plainest view that has it."""
        taken: dict[tuple[str, str], set[str]] = defaultdict(set)
        listings = set()
        for url in sorted(
            self.vertices, key=lambda url: (len(address_of(url).query), "page" not in url, len(url), url)
        ):
            vertex = self.vertices[url]
            before = taken[vertex.title, address_of(url).path]
            if not vertex.shows and len(vertex.listed - before) >= LISTED_TARGETS:
                listings.add(url)
            before |= vertex.listed
        return listings


def _walk(recording: Recording, key: AnswerKey) -> dict[str, Vertex]:
    site = site_of(key.start)
    vertices: dict[str, Vertex] = {}
    queue, seen, patterns = deque([key.start]), {key.start}, Counter[str]()
    while queue and len(vertices) < MAX_PAGES:
        url = queue.popleft()
        reply = recording.reply(url)
        vertex = vertices[url] = Vertex(key.shows(url), redirect=redirect_of(url, reply))
        onward = [vertex.redirect] if vertex.redirect else []
        if page := reply.good_page:
            vertex.title = page.title
            onward = [link.url for link in page.links if site_of(link.url) == site and not is_file(link.url)]
            vertex.links, places = set(onward), Places(page.root)
            own = (link.url for link in page.links if not places.of(link.node).regions & BOILERPLATE)
            vertex.listed = set(filter(None, map(key.shows, own)))
        for link in onward:
            if link not in seen:
                seen.add(link)
                pattern = address_of(link).pattern
                # Where one pattern serves all pages, its targets must not crowd out its listings.
                quota = f"{pattern} {key.shows(link) is None}"
                if patterns[quota] < PAGES_PER_PATTERN and not hard_refusal(link) and recording.recorded_url(link):
                    patterns[quota] += 1
                    queue.append(link)
    return vertices
