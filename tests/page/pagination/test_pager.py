import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from navspider.page import Page
from navspider.page.pagination.pager import pager

SITE = "https://forum.example"


def pager_at(path, body, head=""):
    return pager(Page(f"<html><head>{head}</head><body>{body}</body></html>", SITE + path))


def bar(href, numbers, current):
    items = (f"<li><b>{n}</b></li>" if n == current else f'<li><a href="{href(n)}">{n}</a></li>' for n in numbers)
    return f"<ul>{''.join(items)}</ul>"


@pytest.mark.parametrize(
    "href",
    [
        lambda n: f"/list?page={n}",
        lambda n: f"/view.php?t=7&start={(n - 1) * 20}",
        lambda n: f"/blog/page/{n}/",
        lambda n: f"/index.php?topic=5.{(n - 1) * 15}",
        lambda n: f"/kettles-p{n}.html",
        lambda n: f"/thread-88-{n}-1.html",
    ],
)
def test_numbered_pages_are_found_in_any_url_style(href):
    found = pager_at(href(2), bar(href, [1, 2, 3, 12], current=2))
    assert [(link.number, link.url) for link in found.links] == [(n, SITE + href(n)) for n in (1, 3, 12)]
    assert (found.current, found.last, found.previous, found.next) == (2, 12, SITE + href(1), SITE + href(3))


def test_page_reached_by_a_link_to_a_post_knows_its_number():
    found = pager_at("/view.php?p=9123", bar(lambda n: f"/view.php?t=7&start={n * 10 - 10}", [1, 2, 3], current=3))
    assert (found.current, found.next, len(found.links)) == (3, None, 2)


def test_last_link_is_numbered_by_how_the_urls_count():
    numbers = bar(lambda n: f"/list?start={n * 20 - 20}", [1, 2, 3], current=1)
    assert pager_at("/list", f'<div>{numbers}<a href="/list?start=780">Letzte</a></div>').last == 40


@pytest.mark.parametrize("arrow", ["Next »", "Older posts", "下一页", "›", '<img alt="Weiter">'])
def test_an_arrow_alone_flips_the_page(arrow):
    found = pager_at("/news/", f'<a href="/news/page/2/">{arrow}</a>')
    assert (found.current, found.next) == (1, f"{SITE}/news/page/2/")


def test_both_arrows_are_kept():
    found = pager_at("/news?page=3", '<a href="?page=4">Older</a><a href="?page=2">Newer</a>')
    assert [link.number for link in found.links] == [4, 2]


def test_icons_flip_the_page_and_first_and_last_are_not_taken_for_neighbours():
    steps = [(10, "angle-double-left"), (30, "chevron-left"), (50, "chevron-right"), (90, "angle-double-right")]
    found = pager_at(
        "/t/5?start=40", "".join(f'<a href="?start={n}"><i class="i-{icon}"></i></a>' for n, icon in steps)
    )
    assert (found.previous, found.next) == (f"{SITE}/t/5?start=30", f"{SITE}/t/5?start=50")


@pytest.mark.parametrize(("here", "onward"), [("/t/5/", "/t/5/?page=2"), ("/t/5/page/3/", "/t/5/page/4/")])
def test_this_address_with_the_next_number_flips_the_page_whatever_its_label(here, onward):
    assert pager_at(here, f'<a href="/t/6/?page=2">Go on</a><a href="{onward}">Go on</a>').next == SITE + onward


@pytest.mark.parametrize("second", ["/view-4-87-2.html", "/view-4-87.html?i=20"])
def test_next_beside_the_numbers_tells_the_current_page(second):
    links = [(second, "2"), (second.replace("2", "4"), "3"), (second, "Next")]
    found = pager_at("/view-4-87.html", '<p class="pager">' + " ".join(f'<a href="{h}">{t}</a>' for h, t in links))
    assert (found.current, found.next) == (1, SITE + second)


def test_bare_number_in_an_arrow_counts_only_where_the_page_states_it():
    head = '<link rel="next" href="/topics/88/5">'
    assert pager_at("/topics/88/4", "<p>Page <b>4</b> of <b>9</b></p>", head).next == f"{SITE}/topics/88/5"
    assert not pager_at("/topics/88/4", "<p>An article</p>", head)


def test_next_in_the_head_flips_the_page():
    assert pager_at("/t/oak/5", "", '<link rel="next" href="/t/oak/5?page=2">').next == f"{SITE}/t/oak/5?page=2"


@pytest.mark.parametrize(
    "body",
    [
        '<a href="/view.php?t=8" rel="next">Next</a>',
        '<a href="/view.php?t=7&view=next" class="next">Next thread</a>',
        '<p>Show <b>12</b> <a href="?t=7&limit=24">24</a> <a href="?t=7&limit=48">48</a></p>',
        '<p>Stars <a href="?t=7&r=1">1</a> <a href="?t=7&r=2">2</a> <a href="?t=7&r=3">3</a></p>',
        '<p><a href="/view.php?t=7&p=51">#1</a> <a href="/view.php?t=7&p=52">#2</a></p>',
    ],
)
def test_neighbours_sizes_ratings_and_post_numbers_are_no_pager(body):
    assert not pager_at("/view.php?t=7", body)


def test_pagers_in_a_boards_rows_are_not_the_boards():
    small = bar(lambda n: f"/view.php?f=2&t=9&start={n * 10 - 10}", [1, 2, 3], current=0)
    row = f'<div><a href="/view.php?f=2&t=9">A long thread</a><div class="pagination">{small}</div></div>'
    own = bar(lambda n: f"/board.php?f=2&start={n * 25 - 25}", [1, 2], current=1)
    assert not pager_at("/board.php?f=2", row)
    assert [link.url for link in pager_at("/board.php?f=2", row + own).links] == [f"{SITE}/board.php?f=2&start=25"]


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.lists(st.tuples(st.text("/?=&page0123.", max_size=30), st.text("0129 ,.»>²٣", max_size=5)), max_size=8))
def test_any_links_give_a_pager_without_the_page_itself(links):
    found = pager_at("/a?page=2", "<p><b>2</b>" + " ".join(f'<a href="{href}">{text}</a>' for href, text in links))
    assert f"{SITE}/a?page=2" not in [link.url for link in found.links]
