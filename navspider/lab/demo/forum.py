"""An invented forum, with the detours of a real one: profiles, print views, sort orders and links to single posts."""

import re
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from html import escape
from itertools import count
from random import Random

THREADS = 20
POSTS_PER_PAGE = 5
THREADS_PER_PAGE = 5

NAME = "The Allotment Gate"
BOARDS = ["Vegetables", "Fruit and berries", "Sheds and tools"]
MEMBERS = ["marrow_mary", "Old Tom", "beanpole", "Ines K", "digforvictory", "rhubarbarian", "Piet"]
SUBJECTS = ["leeks", "gooseberries", "the water butt", "broad beans", "the plum tree", "a rusty hoe", "seed potatoes"]
QUESTIONS = ["What to do about {}?", "Winter care for {}", "Your best advice on {}"]
REMARKS = [
    "I had the same trouble with {} two summers ago, and patience was the only cure.",
    "My neighbour swears by a barrow of leaf mould where {} is concerned.",
    "Wait for the last frost before you do anything drastic to {}.",
    "Ours is heavy clay, so what works for {} here may not work for you.",
    "The committee has a leaflet on {} in the trading hut.",
    "Thank you all. I will report back on {} after the weekend.",
]


@dataclass
class ForumPost:
    id: int
    author: str
    text: str
    written: datetime


@dataclass
class Thread:
    title: str
    board: int
    posts: list[ForumPost] = field(default_factory=list)
    views: int = 0


class Forum:
    """Call it with a path and its query; None is a 404. `threads` may be edited between calls."""

    def __init__(self, threads: int = THREADS) -> None:
        random, self._ids = Random(1), count(101)
        self.threads: dict[int, Thread] = {}
        for n in range(1, threads + 1):
            subject = SUBJECTS[n % len(SUBJECTS)]
            self.threads[n] = Thread(QUESTIONS[n % 3].format(subject), n % len(BOARDS), views=random.randrange(900))
            for _ in range((3, 1, 4, 12, 2, 7)[n % 6]):
                text = " ".join(remark.format(subject) for remark in random.sample(REMARKS, random.randint(1, 3)))
                self.reply(n, text, random.choice(MEMBERS))

    def reply(self, thread: int, text: str, author: str = MEMBERS[0]) -> None:
        number = next(self._ids)
        written = datetime(2021, 3, 1, 8, 5) + timedelta(hours=7 * number)
        self.threads[thread].posts.append(ForumPost(number, author, text, written))

    def __call__(self, path: str) -> str | None:
        match = re.fullmatch(r"/(?:(board|thread|post|member)/(\d{1,9}))?(?:\?(.*))?", path)
        if not match:
            return None
        kind, n, query = match[1], int(match[2] or 0), match[3] or ""
        number = int(asked[1]) if (asked := re.search(r"page=(\d{1,9})", query)) else 1
        if kind == "board" and n < len(BOARDS):
            return self._board(n, number, by_title="sort=title" in query)
        if kind == "thread" and n in self.threads:
            return self._print_view(n) if "view=print" in query else self._thread(n, number)
        if kind == "post":
            places = ((key, at, post) for key, thread in self.threads.items() for at, post in enumerate(thread.posts))
            return next((self._thread(key, at // POSTS_PER_PAGE + 1) for key, at, post in places if post.id == n), None)
        if kind == "member" and n < len(MEMBERS):
            return _page(MEMBERS[n], "", f"<dl><dt>Plot</dt><dd>{n + 11}</dd><dt>Joined</dt><dd>2019</dd></dl>")
        return None if kind else self._index()

    def _in_board(self, board: int) -> list[int]:
        members = [n for n, thread in self.threads.items() if thread.board == board]
        return sorted(members, key=lambda n: -self.threads[n].posts[-1].id)

    def _index(self) -> str:
        rows = "".join(
            f'<tr class="forum"><td><a href="/board/{n}">{name}</a></td><td>{len(members)} topics</td>'
            f"<td>{sum(len(self.threads[key].posts) for key in members)} posts</td>"
            f"<td>{_last_post(self.threads[members[0]]) if members else ''}</td></tr>"
            for n, name in enumerate(BOARDS)
            for members in [self._in_board(n)]
        )
        heads = "<tr><th>Forum</th><th>Topics</th><th>Posts</th><th>Last post</th></tr>"
        return _page("Forums", "", f'<table class="forums">{heads}{rows}</table>')

    def _board(self, board: int, number: int, by_title: bool) -> str | None:
        members = self._in_board(board)
        if by_title:
            members.sort(key=lambda n: self.threads[n].title)
        rows = "".join(
            f'<tr class="topic"><td><a class="subject" href="/thread/{n}">{escape(thread.title)}</a> '
            f'by {_member(thread.posts[0].author)}</td><td class="replies">{len(thread.posts) - 1}</td>'
            f'<td class="views">{thread.views}</td><td>{_last_post(thread)}</td></tr>'
            for n in members[(number - 1) * THREADS_PER_PAGE : number * THREADS_PER_PAGE]
            for thread in [self.threads[n]]
        )
        heads = (
            f'<th><a href="/board/{board}?sort=title">Topic</a></th><th>Replies</th><th>Views</th><th>Last post</th>'
        )
        flips = _pager(f"/board/{board}" + "?sort=title" * by_title, number, -(-len(members) // THREADS_PER_PAGE))
        return (
            _page(BOARDS[board], "", f'<table class="topics"><tr>{heads}</tr>{rows}</table>{flips}') if rows else None
        )

    def _thread(self, n: int, number: int) -> str | None:
        thread, skipped = self.threads[n], (number - 1) * POSTS_PER_PAGE
        posts = "".join(
            f'<article class="post" id="p{post.id}"><div class="author">{_member(post.author)}'
            '<p class="stats">Joined: 4 May 2019</p></div><div class="said">'
            f'<p class="date">{post.written:%d %b %Y, %H:%M} <a href="/post/{post.id}#p{post.id}">#{at}</a></p>'
            f'<div class="message">{escape(post.text)}</div><div class="signature">Happy digging!</div>'
            f'<a class="button" href="/account/reply?quote={post.id}">Reply with quote</a></div></article>'
            for at, post in enumerate(thread.posts[skipped : skipped + POSTS_PER_PAGE], skipped + 1)
        )
        flips = _pager(f"/thread/{n}", number, -(-len(thread.posts) // POSTS_PER_PAGE))
        trail = f' › <a href="/board/{thread.board}">{BOARDS[thread.board]}</a>'
        tools = f'<p class="tools"><a href="/thread/{n}?view=print">Print</a></p>'
        return _page(thread.title, trail, tools + posts + flips) if posts else None

    def _print_view(self, n: int) -> str:
        thread = self.threads[n]
        posts = "".join(
            f"<p><b>{escape(post.author)}</b> {post.written:%d %b %Y, %H:%M}</p><div>{escape(post.text)}</div>"
            for post in thread.posts
        )
        return f"<!doctype html><title>{escape(thread.title)}</title><h1>{escape(thread.title)}</h1>{posts}"


def _member(name: str) -> str:
    return f'<a href="/member/{MEMBERS.index(name)}">{name}</a>' if name in MEMBERS else f"<b>{escape(name)}</b>"


def _last_post(thread: Thread) -> str:
    post = thread.posts[-1]
    return f'<a href="/post/{post.id}#p{post.id}">{post.written:%d %b %Y, %H:%M}</a> by {_member(post.author)}'


def _pager(path: str, current: int, last: int) -> str:
    def step(n: int) -> str:
        url = path if n == 1 else f"{path}{'&amp;' if '?' in path else '?'}page={n}"
        return f"<strong>{n}</strong>" if n == current else f'<a href="{url}">{n}</a>'

    shown = [n for n in range(1, last + 1) if n in (1, last) or abs(n - current) <= 1]
    return f'<div class="pagination">{" ".join(map(step, shown))}</div>' if last > 1 else ""


def _page(title: str, trail: str, main: str) -> str:
    return (
        f'<!doctype html><html lang="en"><head><title>{escape(title)} | {NAME}</title></head><body>'
        f'<header><a href="/">{NAME}</a> <a href="/account">Log in</a></header>'
        f'<nav class="breadcrumbs"><a href="/">Forums</a>{trail}</nav>'
        f"<main><h1>{escape(title)}</h1>{main}</main></body></html>"
    )


forum = Forum()
