"""Forum threads: one record for all pages of a thread."""

from collections.abc import Mapping

from navspider.kinds.target import Fields, Finding, Target, Verdict
from navspider.kinds.thread.closed_boards import ClosedBoards
from navspider.kinds.thread.copies import Copies, digest
from navspider.kinds.thread.date_order import DateOrder, has_open_dates, with_date
from navspider.kinds.thread.dates import Order
from navspider.kinds.thread.fields import ThreadPage
from navspider.kinds.thread.post_regions import regions_at
from navspider.kinds.thread.recognition import ENOUGH, is_needless, names_another_view, thread_evidence
from navspider.kinds.thread.stitching import Part, Stitched, Stitcher
from navspider.options.options import Seed
from navspider.page import Page
from navspider.page.classifier.page_type import page_type
from navspider.page.pagination.page_urls import paging_of, without_first_page, without_session
from navspider.page.pagination.pager import pager
from navspider.page.walls import wall_of
from navspider.store.state import SiteState, Table

# So many first pages must have had their posts at the same places before the others are read that way without a search.
SETTLED = 3
# A page that does not say where it stands is put here, so that pages can come before it.
SOMEWHERE = 1_000_000


class ThreadTarget(Target):
    name = "thread"
    dated_rows = True
    shuns = staticmethod(is_needless)

    def __init__(self, site: str, seed: Seed, state: SiteState, models: str | None) -> None:
        super().__init__(site, seed, state, models)
        self.stitcher = Stitcher(state)
        self.closed_boards = ClosedBoards(state)
        self.templates: Table[int] = state.table("thread.templates")  # first pages, by how they were cut
        self.layouts: Table[int] = state.table("thread.layouts")  # pages of threads, by layout
        self.copies = Copies(state)
        self.emitted: Table[str] = state.table("thread.emitted")  # by identity, the thread's title
        self.counts: Table[int] = state.table("thread.counts")
        self.identities: Table[str] = state.table("thread.identities", lasting=True)  # by a later page's URL
        self.selected: Table[Fields] = state.table("thread.selected")  # by a held page's URL, the user's own fields
        self.dates = DateOrder(state)

    def judge(self, page: Page, layout: int) -> Verdict:
        awaited = self.stitcher.awaited_position(page.url)
        if awaited is None and names_another_view(page.url):
            return self.reject(page, "its URL names another view of a thread")
        template, depth = self._template(page)
        if template and regions_at(page, template, depth):
            # The model has little to add about a layout that has often been a thread's.
            known = awaited is not None or self.layouts.get(str(layout), 0) >= SETTLED
            page_types = {} if known else page_type(page, self.models).probabilities
        else:
            page_types = page_type(page, self.models).probabilities
            if template and awaited is None and page_types["thread"] < 0.5:
                return self._no_thread(page, page_types, "it has no posts where this forum's threads have them")
        shown = ThreadPage.read(page, template, depth)
        familiar = any(set(shown.cut.places) <= set(places.split("|")) for places in self.templates)
        fingerprint = digest(shown.title, *((post.number, post.author, post.text) for post in shown.cut.posts[:2]))
        if awaited is None or not shown.cut.posts:
            evidence = thread_evidence(shown, page_types, familiar=familiar, start=self.seed.start)
            if evidence < ENOUGH:
                return self._no_thread(page, page_types, "too little says that it is a thread")
            if self.copies.is_copy(shown, fingerprint):
                return self._no_thread(page, page_types, "it is a duplicate of another thread's page")
        self.copies.remember(shown, fingerprint)
        self._learn(shown, layout)
        is_settled_now = self.dates.learn_from_posts(shown.cut.posts)
        verdict = self._add_page(shown, fingerprint, awaited)
        if is_settled_now:
            verdict.findings.extend(finding for key in sorted(self.stitcher.open) for finding in self._findings(key))
        return verdict

    def missed(self, url: str) -> list[Finding]:
        return self._findings(self.stitcher.give_up(url))

    def walled(self, url: str) -> None:
        self.closed_boards.saw_wall(url)

    def finish(self) -> list[Finding]:
        keys = sorted(self.stitcher.open)
        order = self.dates.likeliest([self.stitcher.posts_held(key) for key in keys])
        return [finding for key in keys for finding in self._close(key, order)]

    def notes(self) -> list[str]:
        notes = self.closed_boards.notes()
        if incomplete := self.counts.get("incomplete"):
            notes.append(f"Threads with a page that could not be read, marked `complete: false`: {incomplete:,}.")
        return notes

    def _template(self, page: Page) -> tuple[tuple[str, ...], int]:
        """Before it is settled, the commonest is still the better guide to a lone post, which repeats nothing."""
        if not self.templates:
            return (), 0
        commonest = max(self.templates, key=self.templates.__getitem__)
        depth, *places = commonest.split("|")
        template = tuple(places), int(depth)
        return template if self.templates[commonest] >= SETTLED or len(regions_at(page, *template)) == 1 else ((), 0)

    def _no_thread(self, page: Page, page_types: Mapping[str, float], reason: str) -> Verdict:
        walled = wall_of(page) == "login wall"
        # The model doubts a board's last page with one row on it.
        enough = 0.05 if self.closed_boards.is_like_a_board(page.url) else 0.5
        listing = page_types.get("board", 0) >= enough and not walled
        if walled:
            self.walled(page.url)
        if listing:
            self.closed_boards.saw_board(page.url)
            self.dates.learn_from_board(page)
        return self.reject(page, reason, listing=listing)

    def _learn(self, shown: ThreadPage, layout: int) -> None:
        self.layouts[str(layout)] = self.layouts.get(str(layout), 0) + 1
        # Only a first page with replies shows both the opening post's place and theirs.
        if len(shown.cut.posts) > 1 and not pager(shown.page).previous:
            template = "|".join([str(len(shown.cut.regions[0].path)), *shown.cut.places])
            self.templates[template] = self.templates.get(template, 0) + 1

    def _add_page(self, shown: ThreadPage, fingerprint: str, awaited: int | None) -> Verdict:
        page, posts, pagination = shown.page, shown.cut.posts, pager(shown.page)
        own = list(dict.fromkeys(filter(None, (page.url, shown.canonical))))
        new = fingerprint not in self.stitcher.owners
        # A page that stands alone has nothing to gain from its canonical, and a wrong one would cost its record.
        key = self.stitcher.join(
            fingerprint, [*own, *(link.url for link in pagination.links)] if pagination else [page.url]
        )
        self.stitcher.arrived(key, own)
        new, needs, spare = new and key in self.stitcher.open, [], []
        if new:
            part = self._part(shown, awaited)
            if selected := self.with_selectors({}, page):
                self.selected[page.url] = selected
            needs = self.stitcher.add(key, fingerprint, part, _neighbours(page, part.position))
            held = self.stitcher.numbers_held(key)
            spare = [link.url for link in pagination.links if link.number in held]
        permalinks = [post.permalink.partition("#")[0] for post in posts if post.permalink]
        bare = [without_first_page(page.url)] if pagination.current == 1 else []
        others = {link.url for link in pagination.links}
        aliases = [url for url in dict.fromkeys([*own, *bare, *permalinks]) if url != page.url and url not in others]
        return Verdict(shows=fingerprint, new=new, findings=self._findings(key), needs=needs, aliases=aliases + spare)

    def _part(self, shown: ThreadPage, awaited: int | None) -> Part:
        page, pagination = shown.page, pager(shown.page)
        first = pagination.current == 1 or (
            pagination.current is None and not pagination.previous and (awaited is None or bool(pagination))
        )
        current, total = shown.extent
        first = first and current in (None, 1)
        position = 1 if first else current or awaited or paging_of(page.url).value or SOMEWHERE
        posts = [{**self.dates.fields(shown, post), "number": post.number} for post in shown.cut.posts]
        numbered = first or current is not None
        return Part(page.url, position, numbered, first, shown.title, shown.board, _identity(shown), posts, total)

    def _findings(self, key: str | None) -> list[Finding]:
        """A thread with a date that can be read two ways waits until the site has shown which."""
        if not key or not self.stitcher.is_ready(key):
            return []
        order = self.dates.settled
        return self._close(key, order) if order or not has_open_dates(self.stitcher.posts_held(key)) else []

    def _close(self, key: str, order: Order | None) -> list[Finding]:
        thread = self.stitcher.close(key)
        for part in thread.parts:
            part.posts = [with_date(post, order) for post in part.posts]
        head = thread.parts[0]
        selected = {part.url: self.selected.take(part.url) for part in thread.parts if part.url in self.selected}
        identity, title = self._lasting_identity(thread), digest(head.title)
        if self.emitted.get(identity, title) != title:  # the template's ids were not the posts' own after all
            identity = f"{identity} {title}"
        if identity in self.emitted:
            return []
        self.emitted[identity] = title
        if not thread.complete:
            self.counts["incomplete"] = self.counts.get("incomplete", 0) + 1
        fields: Fields = {
            "title": head.title,
            "board": head.board,
            "posts": thread.posts(),
            "pages": len(thread.parts),
            "complete": thread.complete,
            **selected.get(head.url, {}),
        }
        return [
            Finding(self.record_id(identity), "thread", head.url, self.site, lambda: fields, is_whole=thread.complete)
        ]

    def _lasting_identity(self, thread: Stitched) -> str:
        """A thread whose first page fails keeps the identity that an earlier run found there."""
        head = thread.parts[0]
        urls = [digest(without_session(part.url)) for part in thread.parts[1 if head.first else 0 :]]
        if not head.first:
            return next((self.identities[url] for url in urls if url in self.identities), head.identity)
        for url in urls:
            if self.identities.get(url) != head.identity:
                self.identities[url] = head.identity
        return head.identity


def _identity(shown: ThreadPage) -> str:
    """The forum's id of the opening post survives edits, renaming, moves and new replies. Else the address must do."""
    opening = shown.cut.posts[0]
    if opening.number and opening.number > 1:  # 1 may only be its place on the page
        return f"post {opening.number} {opening.author}"
    if opening.permalink and not shown.canonical:
        return opening.permalink.partition("://")[2].partition("/")[2]
    return without_session(shown.canonical or shown.page.url).partition("://")[2].partition("/")[2]


def _neighbours(page: Page, position: int) -> dict[str, int]:
    pagination = pager(page)
    steps = {pagination.next: position + 1, pagination.previous: position - 1}
    places = {link.url: link.number or paging_of(link.url).value or steps.get(link.url) for link in pagination.links}
    return dict(sorted(((url, place) for url, place in places.items() if place is not None), key=lambda link: link[1]))
