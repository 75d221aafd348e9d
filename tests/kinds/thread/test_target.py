import json
from collections import deque
from itertools import permutations

import pytest

from navspider.kinds.thread.target import ThreadTarget
from navspider.lab.demo.forum import Forum
from navspider.options.options import Seed, SiteSettings
from navspider.page import Page
from navspider.store.state import SiteState
from tests.support.forum_templates import TEMPLATES, TITLE, Said, articles, said, thread_html, unlinked_names

SITE = "https://forum.example"
LONG = 3  # the demo forum's thread of twelve posts on three pages


class Reader:
    """Stands in for the crawl: fetches each URL once, and what the target needs before all else."""

    def __init__(self, site, saved=None):
        self.site, self.state, self.fetched, self.findings = site, SiteState(saved), [], []
        self.target = ThreadTarget("forum.example", Seed("forum.example", (SITE,)), self.state, None)

    def judge(self, path):
        self.fetched.append(path)
        verdict = self.target.judge(Page(self.site(path), SITE + path), layout=0)
        self.findings += verdict.findings
        return verdict

    def read(self, *paths):
        queue = deque(paths)
        while queue:
            path = queue.popleft()
            if path in self.fetched or self.site(path) is None:
                self.findings += self.target.missed(SITE + path)
            else:
                queue.extendleft(url.removeprefix(SITE) for url in reversed(self.judge(path).needs))
        return self.records

    @property
    def records(self):
        return [{"id": finding.id, **finding.read()} for finding in self.findings]

    def checkpoint(self, prefix=""):
        changes = json.loads(json.dumps(self.state.take_changes()))
        tables = {name: table for name, table in changes.items() if name.startswith(prefix)}
        return {name: {key: kept for key, kept in table.items() if kept is not None} for name, table in tables.items()}


def post_ids(record):
    return [int(post["url"].rpartition("#p")[2]) for post in record["posts"]]


def ids_in(forum, thread=LONG):
    return [post.id for post in forum.threads[thread].posts]


def without(site, *paths):
    return lambda path: None if path in paths else site(path)


def paged(pages, template=articles, step=lambda n: f"/t/7?page={n}"):
    """A thread whose pages hold the given posts, and are joined by arrows alone."""

    def html(n):
        arrows = [("Previous", n - 1)] * (n > 1) + [("Next", n + 1)] * (n < len(pages))
        return thread_html(template, pages[n - 1], " ".join(f'<a href="{url(to)}">{label}</a>' for label, to in arrows))

    def url(n):
        return "/t/7" if n == 1 else step(n)

    return {url(n): html(n) for n in range(1, len(pages) + 1)}.get


@pytest.mark.parametrize("start", ["/thread/3", "/thread/3?page=2", "/thread/3?page=3", "/post/112"])
def test_whole_thread_is_read_from_any_of_its_pages(start):
    forum = Forum()
    reader = Reader(forum)
    (record,) = reader.read(start)
    assert post_ids(record) == ids_in(forum)
    assert (record["title"], record["board"]) == (forum.threads[LONG].title, "Vegetables")
    assert (record["pages"], record["complete"], len(reader.fetched)) == (3, True, 3)


@pytest.mark.parametrize("order", list(permutations([0, 5, 10])))
def test_pages_that_arrive_by_links_to_posts_make_one_record(order):
    forum = Forum()
    reader = Reader(forum)
    for at in order:
        reader.judge(f"/post/{ids_in(forum)[at]}")
    assert [post_ids(record) for record in reader.records] == [ids_in(forum)]


def test_two_halves_with_no_link_in_common_make_one_record():
    forum = Forum()
    reader, ids = Reader(forum), ids_in(forum, 5)
    needs = [url for at in (0, 6) for url in reader.judge(f"/post/{ids[at]}").needs]
    reader.read(*(url.removeprefix(SITE) for url in needs))
    assert ([post_ids(record) for record in reader.records], reader.target.finish()) == ([ids], [])


def test_page_is_the_same_under_a_permalink_which_is_its_alias():
    forum = Forum()
    reader, permalink = Reader(forum), f"/post/{ids_in(forum, 2)[1]}"
    first, second = reader.judge("/thread/2"), reader.judge(permalink)
    assert (first.shows, first.new, second.new, len(reader.records)) == (second.shows, True, False, 1)
    assert SITE + permalink in first.aliases


def test_canonical_that_names_the_first_page_is_no_alias_of_the_second():
    forum = Forum()
    canonical = f'<link rel="canonical" href="{SITE}/thread/3"></head>'
    reader = Reader(lambda path: forum(path).replace("</head>", canonical))
    assert f"{SITE}/thread/3" not in reader.judge("/thread/3?page=2").aliases


def test_canonical_that_is_the_same_everywhere_joins_no_threads():
    forum = Forum()
    canonical = f'<link rel="canonical" href="{SITE}/board/1"></head>'
    assert len(Reader(lambda path: forum(path).replace("</head>", canonical)).read("/thread/2", "/thread/4")) == 2


@pytest.mark.parametrize("path", ["/thread/2?view=print", "/thread/2?mode=threaded", "/member/1", "/board/2", "/"])
def test_other_views_make_no_record(path):
    reader = Reader(Forum())
    reader.read("/thread/4", "/thread/6", "/thread/8")
    assert reader.judge(path).shows is None


def test_copy_in_another_template_makes_no_second_record():
    site = {"/t/7": thread_html(articles, said(3)), "/plain/7": thread_html(unlinked_names, said(3))}
    assert len(Reader(site.get).read("/t/7", "/plain/7")) == 1


def test_selection_of_known_posts_makes_no_second_record():
    site = {"/t/7": thread_html(articles, said(5)), "/t/7?by=3": thread_html(articles, said(5)[1::2])}
    assert len(Reader(site.get).read("/t/7", "/t/7?by=3")) == 1


def test_posts_gathered_from_many_threads_make_no_record():
    def found(post):
        heading = f'<h3><a href="/t/{post.id}">{post.text[:30]} and so on</a></h3><header>'
        return articles(post).replace("<header>", heading)

    assert Reader({"/latest": thread_html(found, said(5))}.get).read("/latest") == []


def test_messages_on_a_members_page_make_no_record():
    def message(post):
        return articles(post).replace("/member.php?u=", "/members/")

    site = {"/members/8/": thread_html(message, said(3)).replace(TITLE, "Piet")}
    assert Reader(site.get).read("/members/8/") == []


def test_boards_and_the_index_are_listings():
    reader = Reader(Forum())
    assert [reader.judge(path).listing for path in ("/", "/board/1", "/thread/2")] == [True, True, False]


@pytest.mark.parametrize("template", TEMPLATES)
def test_thread_of_one_post_is_cut_like_the_longer_ones(template):
    site = {
        f"/t/{n}": thread_html(
            template, [Said(n * 10 + k, f"ann{k}", f"{post.text} {n}") for k, post in enumerate(said(3))]
        )
        for n in (11, 12, 13)
    }
    site["/t/14"] = thread_html(template, [Said(900, "Piet", "Why?")])
    records = Reader(site.get).read(*site)
    assert [len(record["posts"]) for record in records] == [3, 3, 3, 1]
    assert (records[-1]["posts"][0]["author"], records[-1]["posts"][0]["text"]) == ("Piet", "Why?")


@pytest.mark.parametrize(
    "step", [lambda n: f"/t/7?page={n}", lambda n: f"/t/7?start={n * 20 - 20}", lambda n: f"/t/7?after={'xyzw'[n - 1]}"]
)
@pytest.mark.parametrize("start", [2, 3, 4])
def test_pages_joined_only_by_arrows_come_in_order(step, start):
    posts = said(8)
    (record,) = Reader(paged([posts[n : n + 2] for n in range(0, 8, 2)], step=step)).read(step(start))
    assert ([post["date"][8:10] for post in record["posts"]], record["complete"]) == (
        [str(post.day) for post in posts],
        True,
    )


@pytest.mark.parametrize("start", ["/t/7", "/t/7?page=1", "/t/7?page=3"])
def test_pages_that_count_from_zero_come_in_order(start):
    posts = said(8)
    (record,) = Reader(paged([posts[n : n + 2] for n in range(0, 8, 2)], step=lambda n: f"/t/7?page={n - 1}")).read(
        start
    )
    assert ([post["date"][8:10] for post in record["posts"]], record["complete"]) == ([str(p.day) for p in posts], True)


@pytest.mark.parametrize(
    ("below", "text", "complete"),
    [
        ('<p onclick="flip()">Page 1 of 3</p>', "Oil it.", False),
        ("<p>Page 1 of 1</p>", "Oil it.", True),
        ("", "Page 1 of 3 in the manual says to oil it.", True),
    ],
)
def test_thread_whose_pager_needs_a_script_is_not_complete(below, text, complete):
    html = thread_html(articles, [*said(3), Said(990, "Piet", text)], below)
    (record,) = Reader({"/t/7": html}.get).read("/t/7")
    assert record["complete"] is complete


@pytest.mark.parametrize(
    ("path", "shunned"),
    [
        ("/printthread.php?tid=4", True),
        ("/index.php?action=profile;u=3", True),
        ("/viewtopic.php?t=4&view=print", True),
        ("/portal.php", False),
        ("/index.php?board=search", False),
        ("/forums/member.html", False),
        ("/showthread.php?t=4&highlight=print", False),
    ],
)
def test_only_urls_that_cannot_be_a_board_or_thread_are_shunned(path, shunned):
    assert ThreadTarget.shuns(SITE + path) is shunned


def test_first_post_that_heads_every_page_appears_once():
    first, *replies = said(5)
    (record,) = Reader(paged([[first, *replies[:2]], [first, *replies[2:]]])).read("/t/7")
    assert [post["text"] for post in record["posts"]] == [post.text for post in said(5)]


def test_post_pushed_on_to_the_next_page_is_not_doubled():
    posts = said(5)
    (record,) = Reader(paged([posts[:3], posts[2:]])).read("/t/7")
    assert [post["text"] for post in record["posts"]] == [post.text for post in posts]


def test_same_words_said_twice_are_two_posts():
    (record,) = Reader(paged([[*said(2), Said(601, "Piet", "Bump")], [Said(602, "Piet", "Bump")]])).read("/t/7")
    assert len(record["posts"]) == 4


def test_missing_page_leaves_the_thread_incomplete():
    forum = Forum()
    reader = Reader(without(forum, "/thread/3?page=2"))
    (record,) = reader.read("/thread/3")
    assert (post_ids(record), record["complete"]) == (ids_in(forum)[:5] + ids_in(forum)[10:], False)
    assert "complete: false" in reader.target.notes()[0]


def test_open_thread_is_handed_in_when_the_run_ends():
    reader = Reader(Forum())
    assert not reader.judge("/thread/3").findings
    assert [finding.read()["complete"] for finding in reader.target.finish()] == [False]


def test_half_read_thread_survives_a_resume():
    forum = Forum()
    before = Reader(forum)
    needs = before.judge("/thread/3?page=2").needs
    assert Reader(forum, before.checkpoint()).read(*(url.removeprefix(SITE) for url in needs)) == Reader(forum).read(
        "/thread/3"
    )


def test_id_survives_replies_renaming_and_another_way_in():
    forum = Forum()
    (before,) = Reader(forum).read("/thread/2")
    forum.threads[2].title = "Solved at last"
    for n in range(4):
        forum.reply(2, f"Reply number {n}.")
    (after,) = Reader(forum).read(f"/post/{ids_in(forum, 2)[-1]}")
    assert (after["id"], after["pages"]) == (before["id"], 2)


def test_id_survives_a_first_page_that_fails():
    forum = Forum()
    first = Reader(forum)
    (whole,) = first.read("/thread/3")
    second = Reader(without(forum, "/thread/3"), first.checkpoint("lasting."))
    second.read("/thread/3?page=2")
    (rest,) = second.target.finish()
    assert (rest.id, rest.read()["complete"]) == (whole["id"], False)


def test_threads_with_the_same_title_stay_apart():
    forum = Forum()
    forum.threads[4].title = forum.threads[2].title
    assert len({record["id"] for record in Reader(forum).read("/thread/2", "/thread/4")}) == 2


def test_later_page_that_misses_the_first_still_joins_it():
    forum = Forum()
    reader, ids = Reader(forum), ids_in(forum, 5)
    (second_page,) = reader.judge(f"/post/{ids[0]}").needs
    (first_page,) = reader.judge(f"/post/{ids[6]}").needs
    assert reader.target.missed(first_page) == []
    (record,) = reader.read(second_page.removeprefix(SITE))
    assert (post_ids(record), record["complete"]) == (ids, True)


def test_members_only_board_is_named_and_a_login_page_is_not():
    wall = '<title>Log in</title><h1>Log in</h1><form><input name="name"><input type="password"></form>'
    forum = Forum()
    reader = Reader(lambda path: wall if path in ("/board/9", "/board/new", "/account") else forum(path))
    reader.read("/", "/board/9", "/board/new", "/account", "/board/1")
    assert reader.target.notes() == [f"Boards for members only were left: {SITE}/board/9."]


def dated(*days):
    shown = iter(days)
    return lambda post: unlinked_names(post).replace(f"2021-03-{post.day} 21:05:00", next(shown))


def dates_of(records):
    return sorted(post["date"] for record in records for post in record["posts"])


def test_date_order_seen_in_one_thread_holds_for_the_next():
    site = {
        "/t/1": thread_html(dated("13/04/2020", "13/04/2020"), said(2)),
        "/t/2": thread_html(dated("03/04/2020", "03/04/2020"), said(5)[3:]),
    }
    assert Reader(site.get).read("/t/1", "/t/2")[1]["posts"][0]["date"] == "2020-04-03"


@pytest.mark.parametrize("start", ["/t/7", "/t/7?page=2"])
def test_date_on_a_later_page_settles_the_order_of_the_first(start):
    site = paged([said(4)[:2], said(4)[2:]], dated("2/6/2019", "3/6/2019", "9/6/2019", "24/6/2019"))
    assert dates_of(Reader(site).read(start)) == ["2019-06-02", "2019-06-03", "2019-06-09", "2019-06-24"]


@pytest.mark.parametrize(("telling", "month"), [("24/6/2019", "06"), ("6/24/2019", "03")])
def test_thread_waits_for_another_to_show_the_date_order_even_across_a_resume(telling, month):
    site = {
        "/t/1": thread_html(dated("3/6/2019", "3/6/2019"), said(2)),
        "/t/2": thread_html(dated(telling, telling), said(5)[3:]),
    }
    before = Reader(site.get)
    assert before.read("/t/1") == []
    records = Reader(site.get, before.checkpoint()).read("/t/2")
    assert {post["date"][5:7] for post in records[1]["posts"]} == {month}
    assert set(records[1]["posts"][0]) == {"author", "text", "date", "url"}


@pytest.mark.parametrize(
    ("days", "dates"),
    [
        (["9/1/2019", "2/3/2019"], ["2019-01-09", "2019-03-02"]),
        (["1/9/2019", "3/2/2019"], ["2019-01-09", "2019-03-02"]),
    ],
)
def test_where_no_date_tells_the_order_replies_follow_what_they_answer(days, dates):
    reader = Reader({"/t/1": thread_html(dated(*days), said(2))}.get)
    reader.read("/t/1")
    assert dates_of(finding.read() for finding in reader.target.finish()) == dates


@pytest.mark.parametrize(
    "flip",
    [
        "<button onclick=\"location.href='/t/7?page={to}'\">Next</button>",
        '<span data-href="?page={to}">Weiter</span>',
        '<form><input type="hidden" name="page" value="{to}"><button>Næste side</button></form>',
    ],
)
def test_thread_whose_pager_is_a_button_is_read_whole(flip):
    pages = {"/t/7": (0, flip.format(to=2)), "/t/7?page=2": (2, flip.format(to=3)), "/t/7?page=3": (4, "")}
    site = {path: thread_html(articles, said(6)[at : at + 2], below) for path, (at, below) in pages.items()}
    (record,) = Reader(site.get).read("/t/7")
    assert (len(record["posts"]), record["complete"]) == (6, True)


def test_drop_down_whose_address_shows_the_same_page_leaves_the_thread_incomplete():
    html = thread_html(articles, said(3), '<select name="page"><option>1</option><option>2</option></select>')
    (record,) = Reader(lambda path: html).read("/t/7")
    assert record["complete"] is False


@pytest.mark.parametrize(
    ("below", "complete"),
    [
        ('<button onclick="flip(2)">Next</button>', False),
        ('<a href="#" onclick="flip(2)">下一页</a>', False),
        ("<p><b>1</b> <a href=\"javascript:__doPostBack('list','Page$2')\">2</a></p>", False),
        ('<div class="pager"><button data-page="2"><i class="icon-chevron-right"></i></button></div>', False),
        ('<button onclick="goToPage(2)">Järgmine</button>', False),
        ("<button>Load 12 more replies</button>", False),
        ('<form method="post"><select name="page"><option>1</option><option>2</option></select></form>', False),
        ('<form method="post"><button name="page" value="2">Next</button></form>', False),
        ('<button disabled onclick="flip(2)">Next</button>', True),
        ('<ul class="pagination"><li>1</li><li><a href="#">Next</a></li></ul>', True),
        ('<div class="lightbox"><button>Next</button> 1 / 5</div>', True),
        ('<p class="rating"><button>1</button><button>2</button><button>3</button></p>', True),
        ('<a href="#">More</a>', True),
        ('<p>Page 1 of 1 <button onclick="flip(2)">Next</button></p>', True),
    ],
)
def test_pager_that_cannot_be_followed_leaves_the_thread_incomplete(below, complete):
    (record,) = Reader({"/t/7": thread_html(articles, said(3), below)}.get).read("/t/7")
    assert record["complete"] is complete


def test_the_users_selectors_read_a_threads_first_page():
    reader = Reader(paged([said(4)[:2], said(4)[2:]]))
    settings = SiteSettings(fields={"arrow": "//a[.='Next' or .='Previous']"})
    reader.target.seed = Seed("forum.example", (SITE,), settings=settings)
    assert [(record["pages"], record["arrow"]) for record in reader.read("/t/7")] == [(2, "Next")]
