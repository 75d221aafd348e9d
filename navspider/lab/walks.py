"""Walks a labelled recording from its start page, and notes what a crawl would know of each page on arrival."""

from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass

from navspider.kinds.product.catalogue_inputs import page_evidence
from navspider.kinds.product.frame_headings import FrameHeadings
from navspider.kinds.product.routes import Route, Routes
from navspider.lab.perturbations import without_names, without_offers
from navspider.lab.recording import Recording
from navspider.navigate.layouts import Layouts
from navspider.page import Page
from navspider.page.classifier.inputs import page_features
from navspider.perceptron import Matrix
from navspider.store.state import SiteState

# Pages of each labelled type. A site that is all of one type has several templates within it.
MAX_PAGES = {"product": 40, "category": 20, "target": 30, "other": 70}
MAX_OTHERS_OF_SHOP = 25


@dataclass(frozen=True, slots=True)
class Step:
    url: str
    is_product: bool
    layout: int
    route: Route
    features: Matrix  # for the page-type model
    evidence: list[float]


def walks_of(recording: Recording) -> list[list[Step]]:
    """First as it is; then a shop without its offers; then either kind of site without class names and slugs too."""
    versions = [list(_breadth_first(recording))]
    if recording.truth.get("kind") == "shop":
        versions.append([(without_offers(page), kind) for page, kind in versions[-1]])
    versions.append([(without_names(page), kind) for page, kind in versions[-1]])
    return list(map(_walk, versions))


def _walk(pages: list[tuple[Page, str]]) -> list[Step]:
    state, steps = SiteState(), []
    layouts, headings, routes = Layouts(state), FrameHeadings(state), Routes(state)
    for page, kind in pages:
        layout = layouts.cluster_of(page.layout)
        view = headings.looking_past(page, layout) or page
        evidence = list(page_evidence(view).values())
        steps.append(Step(page.url, kind == "product", layout, routes.to(page.url), page_features(view), evidence))
        routes.note(page)
    return steps


def _breadth_first(recording: Recording) -> Iterator[tuple[Page, str]]:
    labels, taken = recording.truth.get("urls", {}), Counter[str]()
    most = MAX_PAGES | ({"other": MAX_OTHERS_OF_SHOP} if recording.truth.get("kind") == "shop" else {})
    waiting = deque([recording.truth["start_url"]] if "start_url" in recording.truth else [])
    seen = set(waiting)
    while waiting:
        url = waiting.popleft()
        kind, recorded = labels.get(url, {}).get("type", "other"), recording.responses.get(url)
        if not recorded or taken[kind] >= most.get(kind, 0):
            continue
        links = [recorded.headers.get("location", "")]
        if page := recording.reply(url).good_page:
            taken[kind] += 1
            links = [link.url for link in page.anchors]
            yield page, kind
        waiting += [link for link in dict.fromkeys(links) if link not in seen]
        seen.update(links)
