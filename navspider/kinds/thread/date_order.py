"""Whether a forum writes the day or the month first: one answer for all of its threads."""

from datetime import UTC, datetime, timedelta
from itertools import pairwise

from navspider.kinds.target import Fields
from navspider.kinds.thread.dates import ORDERS, Order, is_ambiguous, order_shown
from navspider.kinds.thread.fields import ThreadPage
from navspider.kinds.thread.posts import Post
from navspider.page import Page
from navspider.store.state import SiteState, Table


class DateOrder:
    """A post's date settles it for good. A board only hints at it, because titles hold dates too."""

    def __init__(self, state: SiteState) -> None:
        self._known: Table[Order] = state.table("thread.habits", lasting=True)

    @property
    def settled(self) -> Order | None:
        return self._known.get("order")

    def learn_from_posts(self, posts: list[Post]) -> bool:
        """True if these have settled it."""
        if self.settled or not (order := order_shown(post.date or "" for post in posts)):
            return False
        self._known["order"] = order
        return True

    def learn_from_board(self, page: Page) -> None:
        if not self.settled and "hint" not in self._known and (order := order_shown([page.text])):
            self._known["hint"] = order

    def fields(self, shown: ThreadPage, post: Post) -> Fields:
        fields = shown.post_fields(post, self.settled)
        if not self.settled and post.date and is_ambiguous(post.date):
            fields["readings"] = {order: shown.post_fields(post, order)["date"] for order in ORDERS}
        return fields

    def likeliest(self, threads: list[list[Fields]]) -> Order | None:
        """At the end of a run. Replies follow what they answer, and none is from the future."""
        if self.settled:
            return self.settled
        impossible = {order: sum(_impossible_dates(posts, order) for posts in threads) for order in ORDERS}
        if len(set(impossible.values())) > 1:
            self._known["hint"] = min(ORDERS, key=impossible.__getitem__)
        return self._known.get("hint")


def has_open_dates(posts: list[Fields]) -> bool:
    return any("readings" in post for post in posts)


def with_date(post: Fields, order: Order | None) -> Fields:
    """Without an order, the date stays as the page's language suggests."""
    fields = dict(post)
    if (readings := fields.pop("readings", None)) and order:
        fields["date"] = readings[order]
    return fields


def _impossible_dates(posts: list[Fields], order: Order) -> int:
    days = [day[:10] for post in posts if "readings" in post and (day := post["readings"][order])]
    tomorrow = (datetime.now(UTC) + timedelta(days=1)).date().isoformat()  # in some zone, it is today
    return sum(earlier > later for earlier, later in pairwise(days)) + sum(day > tomorrow for day in days)
