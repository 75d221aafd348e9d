import pytest

from navspider.kinds.thread.board_rows import board_rows
from navspider.lab.demo.forum import Forum
from navspider.page import Page

SITE = "https://forum.example"


def fingerprints(html):
    return {url: row.digest for row in board_rows(Page(html, f"{SITE}/board/0")) for url in row.urls}


def changed(before, after, kind):
    old, new = fingerprints(before), fingerprints(after)
    urls = [url for url in new if f"/{kind}/" in url]
    assert len(urls) > 1
    return [url.removeprefix(SITE) for url in urls if old.get(url) != new[url]]


def test_a_reply_changes_its_thread_and_its_board_only():
    forum = Forum()
    index, board = forum("/"), forum("/board/0")
    forum.reply(12, "One more thought.")
    assert changed(board, forum("/board/0"), "thread") == ["/thread/12"]
    assert changed(index, forum("/"), "board") == ["/board/0"]


def test_views_under_a_column_heading_change_nothing():
    forum = Forum()
    board = forum("/board/0")
    for thread in forum.threads.values():
        thread.views += 17
    assert changed(board, forum("/board/0"), "thread") == []


@pytest.mark.parametrize(
    ("later", "expected"),
    [
        ({"views": "1.2K"}, []),
        ({"when": "Yesterday, 10:15"}, []),
        ({"when": "3 May 2021"}, []),
        ({"key": "b" * 32}, []),
        ({"replies": 4}, ["/thread/1", "/thread/2"]),
    ],
)
def test_only_replies_change_a_labelled_row(later, expected):
    def board(replies=3, views=980, when="5 minutes ago", key="a" * 32):
        rows = (
            f'<li><dl><dt><a href="/thread/{n}">Topic {"AB"[n - 1]}</a></dt><dd>{views} <i>Views</i></dd>'
            f'<dd>{replies} <i>Replies</i></dd><dd><a href="/last?t={n}&s={key}">{when}</a></dd></dl></li>'
            for n in (1, 2)
        )
        return f"<ul>{''.join(rows)}</ul>"

    assert changed(board(), board(**later), "thread") == expected


def test_rows_in_deep_wrappers_stay_apart_and_the_pager_is_no_row():
    rows = "".join(
        f'<div class="line"><div><a href="/thread/{n}">Topic {"AB"[n]}</a></div><div>{n + 3}</div>'
        f'<div><a href="/member/{n}">Ann</a></div></div>'
        for n in (0, 1)
    )
    flips = '<ul class="pager"><li class="active"><a href="?page=1">1</a></li><li><a href="?page=2">2</a></li></ul>'
    html = f'<div><a href="/">Home</a><div><div><div><div>{rows}</div></div></div></div></div>{flips}'
    found = [row.urls for row in board_rows(Page(html, f"{SITE}/board/0"))]
    assert found == [[f"{SITE}/thread/{n}", f"{SITE}/member/{n}"] for n in (0, 1)]
