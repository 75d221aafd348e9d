import re
from random import Random

import pytest

from navspider.demo.forum import BOARDS, THREADS_PER_PAGE, Forum, Thread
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
