"""Whole crawls of small forums, with no network."""

import json
import re
from itertools import count

from navspider.crawl.crawl import Crawl
from navspider.crawl.visit import Reply
from navspider.demo.forum import Forum
from navspider.lab.replay import Replayer
from navspider.options.options import Options, Seed
from navspider.page import Page
from navspider.state import LASTING, SiteState

SITE = "https://forum.example"


def crawl(site, start="/", saved=None):
    """`site` answers a path with HTML, None or a Reply."""

    def answer(url, headers):
        given = site(url.removeprefix(SITE))
        if isinstance(given, str):
            return Reply(200, {"content-type": "text/html"}, given.encode(), Page(given, url))
        return given or Reply(404)

    seed, state, replayer = Seed("forum.example", (SITE + start,)), SiteState(saved), Replayer(answer)
    run = Crawl(Options((seed,), target="thread", concurrency=4))
    unit = run.open_site(seed, state)
    findings = list(replayer.run(run, unit))
    tables = json.loads(json.dumps(state.take_changes()))
    lasting = {
        name: {k: v for k, v in table.items() if v is not None}
        for name, table in tables.items()
        if name.startswith(LASTING)
    }
    return findings, unit.outcome(), lasting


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
    assert read(crawl(forum, "/thread/3?page=2")[0]) == written(forum)


def test_session_ids_that_change_on_every_page_split_no_thread():
    forum, sessions = Forum(), count(7**36)

    def site(path):
        html, session = forum(re.sub(r"[?&]sid=\w+", "", path)), f"sid={next(sessions):032x}"
        return html and re.sub(
            r'href="([^"#]*)', lambda m: f'href="{m[1]}{"&amp;" if "?" in m[1] else "?"}{session}', html
        )

    assert read(crawl(site)[0]) == written(forum)


def test_links_to_posts_that_redirect_make_no_second_record():
    forum = Forum()
    homes = {
        f"/post/{post.id}": f"/thread/{n}" + f"?page={at // 5 + 1}" * (at >= 5)
        for n, thread in forum.threads.items()
        for at, post in enumerate(thread.posts)
    }
    findings, _, _ = crawl(lambda path: Reply(301, {"location": homes[path]}) if path in homes else forum(path))
    assert read(findings) == written(forum)


def test_forbidden_board_is_reported_and_left():
    forum = Forum()
    _, outcome, _ = crawl(lambda path: Reply(403) if path.startswith("/board/2") else forum(path))
    assert f"Boards for members only were left: {SITE}/board/2." in outcome.notes


def test_second_run_reads_only_the_thread_that_grew():
    forum = Forum()
    before, _, lasting = crawl(forum)
    forum.reply(9, "It came up after all.")
    after, _, _ = crawl(forum, saved=lasting)
    assert written(forum, 9)[0] in read(after)
    assert len(read(after)) < 4
    assert {finding.id for finding in after} == {finding.id for finding in before}
