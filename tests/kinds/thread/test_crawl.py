"""Whole crawls of small forums, with no network."""

import re
from html import escape
from itertools import count

import pytest

from navspider.lab.demo.forum import Forum
from tests.support.replaying import HOME, Memory, replay
from tests.support.server import Answer


def crawl(site, start="/", memory=None):
    return replay(lambda hit: site(hit.path), memory, start=start, target="thread")


def read(findings):
    threads = [finding.read() for finding in findings if finding.kind == "read"]
    return sorted(
        (thread["title"], [post["text"] for post in thread["posts"]], thread["complete"]) for thread in threads
    )


def written(forum, *only):
    threads = [thread for n, thread in forum.threads.items() if not only or n in only]
    return sorted((thread.title, [post.text for post in thread.posts], True) for thread in threads)


def test_every_thread_comes_once_and_whole_from_a_start_in_mid_thread():
    forum = Forum()
    assert read(crawl(forum, "/thread/3?page=2").findings) == written(forum)


def test_session_ids_that_change_on_every_page_split_no_thread():
    forum, sessions = Forum(), count(7**36)

    def site(path):
        html, session = forum(re.sub(r"[?&]sid=\w+", "", path)), f"sid={next(sessions):032x}"
        return html and re.sub(
            r'href="([^"#]*)', lambda m: f'href="{m[1]}{"&amp;" if "?" in m[1] else "?"}{session}', html
        )

    assert read(crawl(site).findings) == written(forum)


def test_links_to_posts_that_redirect_make_no_second_record():
    forum = Forum()
    homes = {
        f"/post/{post.id}": f"/thread/{n}" + f"?page={at // 5 + 1}" * (at >= 5)
        for n, thread in forum.threads.items()
        for at, post in enumerate(thread.posts)
    }
    crawled = crawl(lambda path: Answer("", 301, {"Location": homes[path]}) if path in homes else forum(path))
    assert read(crawled.findings) == written(forum)


def test_forbidden_board_is_reported_and_left():
    forum = Forum()
    outcome = crawl(lambda path: Answer("", 403) if path.startswith("/board/2") else forum(path)).outcome
    assert f"Boards for members only were left: {HOME}/board/2." in outcome.notes


def test_second_run_reads_only_the_thread_that_grew():
    forum, memory = Forum(), Memory()
    before = crawl(forum, memory=memory).findings
    forum.reply(9, "It came up after all.")
    after = crawl(forum, memory=memory).findings
    assert read(after) == written(forum, 9)
    assert {finding.id for finding in after} == {finding.id for finding in before}


@pytest.mark.parametrize(
    ("first", "later", "post"),
    [
        ("/threads/slugs.{n}/", "/threads/slugs.{n}/page-{page}", "/threads/slugs.{n}/post-{id}"),
        (
            "/showthread.php?{n}-slugs",
            "/showthread.php?{n}-slugs/page{page}&s=" + "c0ffee12" * 4,
            "/showthread.php?{n}-slugs&p={id}&viewfull=1",
        ),
        ("/topic/{n}-slugs/", "/topic/{n}-slugs/page/{page}/", "/topic/{n}-slugs/?do=findComment&comment={id}"),
        ("/t/slugs/{n}", "/t/slugs/{n}?page={page}", "/t/slugs/{n}/{id}"),
        ("/viewtopic.php?id={n}", "/viewtopic.php?id={n}&p={page}", "/viewtopic.php?pid={id}"),
        ("/read-4-{n}.html", "/read-4-{n}-{page}.html", "/post{id}.html"),
    ],
)
def test_each_thread_has_one_record_in_any_url_style(first, later, post):
    forum, styled = Forum(30), {}
    for n, thread in forum.threads.items():
        styled[f"/thread/{n}"] = styled[f"/thread/{n}?page=1"] = first.format(n=n)
        styled |= {f"/thread/{n}?page={page}": later.format(n=n, page=page) for page in (2, 3)}
        styled |= {f"/post/{one.id}": post.format(n=n, id=one.id) for one in thread.posts}
    plain = {url: path for path, url in styled.items()}

    def site(path):
        html = forum(plain.get(path, path))
        return html and re.sub(r'(?<=href=")[^"#]*', lambda href: escape(styled.get(href[0], href[0])), html)

    crawled = crawl(site, later.format(n=3, page=2))
    assert read(crawled.findings) == written(forum)
