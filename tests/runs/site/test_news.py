import re
from random import Random

import pytest

from navspider.lab.demo.forum import BOARDS, THREADS_PER_PAGE, Forum, Thread
from tests.support.replaying import Memory, replay


def crawl(forum, memory):
    return replay(lambda hit: forum(hit.path), memory, target="thread")


def in_board(forum, board):
    """Latest first."""
    members = (n for n, thread in forum.threads.items() if thread.board == board)
    return sorted(members, key=lambda n: -forum.threads[n].posts[-1].id)


def test_threads_that_news_pushed_on_to_the_next_page_are_not_read_again():
    forum, memory = Forum(60), Memory()
    crawl(forum, memory)
    for _ in range(3):
        oldest = in_board(forum, 0)[-1]
        forum.reply(oldest, "Is this still the way to do it?")
        again = crawl(forum, memory)
        assert (again.paths("read"), len(again.findings)) == ([f"/thread/{oldest}"], 60)


@pytest.mark.parametrize("place", [1, THREADS_PER_PAGE - 1])
def test_a_thread_deleted_from_the_first_page_is_gone(place):
    forum, memory = Forum(60), Memory()
    crawl(forum, memory)
    deleted = in_board(forum, 0)[place]
    del forum.threads[deleted]
    assert crawl(forum, memory).paths("gone") == [f"/thread/{deleted}"]


@pytest.mark.parametrize("seed", range(5))
def test_no_reply_and_no_thread_is_lost_however_many_arrive(seed):
    forum, memory, random = Forum(60), Memory(), Random(seed)
    crawl(forum, memory)
    for run in range(5):
        news = random.sample(sorted(forum.threads), random.choice([0, 1, 4, 25]))
        for _ in range(random.choice([0, 1, 7])):
            news.append(len(forum.threads) + 1)
            forum.threads[news[-1]] = Thread(f"Question {news[-1]} on slugs", random.randrange(len(BOARDS)))
        for n in news:
            forum.reply(n, f"A word on thread {n}, in week {run} of the season.")
        again = crawl(forum, memory)
        said = {finding.read()["posts"][-1]["text"] for finding in again.findings if finding.kind == "read"}
        assert said >= {f"A word on thread {n}, in week {run} of the season." for n in news}
        assert len(again.findings) == len(forum.threads)
    assert crawl(forum, memory).paths("read") == []


def test_a_board_that_no_row_leads_to_is_read_before_its_threads():
    forum, memory = Forum(60), Memory()
    bare_index = "".join(f'<p><a href="/board/{n}">{name}</a></p>' for n, name in enumerate(BOARDS))

    def site(path):
        return bare_index if path == "/" else forum(path)

    crawl(site, memory)
    for thread in (7, 20):
        forum.reply(thread, "One more thought on this.")
        assert crawl(site, memory).paths("read") == [f"/thread/{thread}"]


def test_a_board_does_not_vouch_for_its_sub_board():
    forum, memory = Forum(60), Memory()

    def site(path):
        (row,) = re.findall(r'<tr class="forum"><td><a href="/board/2">.*?</tr>', forum("/"))
        below = f"<table>{row}</table><table" if path == "/board/0" else "<table"
        return (html := forum(path)) and html.replace(row, "").replace("<table", below, 1)

    crawl(site, memory)
    thread = in_board(forum, 2)[3]
    forum.reply(thread, "One more thought on this.")
    assert crawl(site, memory).paths("read") == [f"/thread/{thread}"]


@pytest.mark.parametrize(
    "hidden", [r"<td>\d+ posts</td><td>.*?</td>", r'<td class="replies">.*?</tr>'], ids=["index", "board"]
)
def test_rows_that_cannot_show_a_reply_vouch_for_nothing(hidden):
    forum, memory = Forum(30), Memory()

    def site(path):
        return (html := forum(path)) and re.sub(hidden, "<td>Since 4 May 2019</td>" + "</tr>" * ("tr" in hidden), html)

    crawl(site, memory)
    thread = in_board(forum, 1)[2]
    forum.reply(thread, "One more thought on this.")
    said = [finding.read()["posts"][-1]["text"] for finding in crawl(site, memory).findings if finding.kind == "read"]
    assert "One more thought on this." in said


class Ranked(Forum):
    """Boards in any order. `shows` is the post whose date and link a row has."""

    def __init__(self, rank, shows=-1):
        super().__init__(150)
        self.rank, self.shows = rank, shows

    def _in_board(self, board):
        return sorted(in_board(self, board), key=lambda n: self.rank(n, self.threads[n]))

    def __call__(self, path):
        html = super().__call__(path)
        if html and self.shows == 0 and path.startswith("/board"):
            return re.sub(r'(href="/thread/(\d+)".*?class="views">\d+</td>).*?</tr>', self._opened, html)
        return html

    def _opened(self, row):
        return f"{row[1]}<td>{self.threads[int(row[2])].posts[0].written:%d %b %Y, %H:%M}</td></tr>"


def latest_first(n, thread):
    return -thread.posts[-1].id


ORDERS = {
    "oldest first": lambda: Ranked(lambda n, thread: n),
    "newest first": lambda: Ranked(lambda n, thread: -n),
    "newest first, with the day that each was opened": lambda: Ranked(lambda n, thread: -n, shows=0),
    "by title": lambda: Ranked(lambda n, thread: thread.title),
    "by votes": lambda: Ranked(lambda n, thread: n * 37 % 101),
    "a page of stickies": lambda: Ranked(lambda n, thread: (n > 6 * THREADS_PER_PAGE, latest_first(n, thread))),
}


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize("start", ["/", "/board/0"])
def test_replies_are_found_on_a_board_in_any_order(order, start):
    forum, memory = ORDERS[order](), Memory()
    replay(lambda hit: forum(hit.path), memory, target="thread", start=start)
    for places in ([0, -2], [-9]):
        threads = [forum._in_board(0)[place] for place in places]
        for thread in threads:
            forum.reply(thread, "Does this still hold?")
        again = replay(lambda hit: forum(hit.path), memory, target="thread", start=start)
        assert {f"/thread/{thread}" for thread in threads} <= set(again.paths("read"))
        assert len(again.paths("read")) <= len(threads) + 1  # and the one that the index names


@pytest.mark.parametrize(
    "dates", [lambda html: html, lambda html: re.sub(r"\d+ \w+ 202\d, [\d:]+", "4 May 2021", html)]
)
def test_a_board_with_the_latest_first_is_read_only_as_far_as_its_news(dates):
    forum, memory = Ranked(latest_first), Memory()

    def site(path):
        return (html := forum(path)) and dates(html)

    crawl(site, memory)
    for place in (-1, 20):
        thread = in_board(forum, 0)[place]
        forum.reply(thread, "Does this still hold?")
        again = crawl(site, memory)
        assert (again.paths("read"), again.count("/board/0")) == ([f"/thread/{thread}"], 1)


def test_a_board_is_read_until_its_rows_show_why_its_counts_changed():
    forum, memory = Ranked(latest_first), Memory()
    crawl(forum, memory)
    forum.threads[quietly := in_board(forum, 0)[-3]].posts.insert(1, forum.threads[quietly].posts[0])
    assert f"/thread/{quietly}" in crawl(forum, memory).paths("read")
