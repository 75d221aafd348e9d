"""Finds the heading that a template puts on all of its pages, and looks past it."""

from navspider.page import Page
from navspider.page.classifier.outline import FRAME_HEADING, headline
from navspider.store.state import SiteState, Table

# A heading is the template's once it has headed this many more of its pages than all others together.
MIN_LEAD = 3
MAX_LEAD = 10


class FrameHeadings:
    """With one `<title>` for all pages, the site's name agrees with it best and passes for each page's headline."""

    def __init__(self, state: SiteState) -> None:
        self._leaders: Table[tuple[str, int]] = state.table("product.headings", lasting=True)

    def looking_past(self, page: Page, layout: int) -> Page | None:
        """The page with its next best headline, if the best is the template's or the whole site's."""
        text = headline(page).text
        if not text or max(self._vote(str(layout), text), self._vote("site", text)) < MIN_LEAD:
            return None
        view = Page(page.html, page.url, encoding=page.encoding)
        view.root, view.memo[FRAME_HEADING] = page.root, text
        return view

    def _vote(self, key: str, text: str) -> int:
        """Boyer and Moore's majority vote. Returns the text's lead."""
        leader, lead = self._leaders.get(key, (text, 0))
        leader, lead = (text, min(lead + 1, MAX_LEAD)) if leader == text or not lead else (leader, lead - 1)
        self._leaders[key] = leader, lead
        return lead if leader == text else 0
