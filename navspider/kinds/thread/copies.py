"""Recognises pages that only show posts again, where the URL does not give that away."""

import re
from hashlib import blake2b

from navspider.kinds.thread.fields import ThreadPage
from navspider.kinds.thread.posts import Post
from navspider.store.state import SiteState, Table

# Two posts that start with so many same letters are one post.
OPENING_LETTERS = 80

_WORD = re.compile(r"\w+")


def digest(*parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


class Copies:
    def __init__(self, state: SiteState) -> None:
        self._openings: Table[str] = state.table("thread.openings")  # by a page's first words, how they were cut
        self._by_page: Table[list[int]] = state.table("thread.posts")
        self._posts = {code for codes in self._by_page.values() for code in codes}

    def is_copy(self, shown: ThreadPage, mark: str) -> bool:
        """A print view has known words in another template; "only this author" has known posts in a new selection."""
        posts = shown.cut.posts
        if mark not in self._by_page and all(
            (post.number or post.date) and _code(post) in self._posts for post in posts
        ):
            return True
        place = digest(shown.cut.first_place)
        return self._openings.get(_opening(shown), place) != place

    def remember(self, shown: ThreadPage, mark: str) -> None:
        if mark not in self._by_page:
            self._by_page[mark] = [_code(post) for post in shown.cut.posts]
            self._posts.update(self._by_page[mark])
            if (opening := _opening(shown)) not in self._openings:
                self._openings[opening] = digest(shown.cut.first_place)


def _code(post: Post) -> int:
    return int(digest(post.number, post.author, post.date, post.text[:OPENING_LETTERS])[:13], 16)


def _first_letters(text: str) -> str:
    letters = ""
    for word in _WORD.finditer(text):
        if len(letters := letters + word[0]) >= OPENING_LETTERS:
            break
    return letters[:OPENING_LETTERS]


def _opening(shown: ThreadPage) -> str:
    said = _first_letters(shown.cut.posts[0].text[:1_000])
    return digest(said, shown.title if len(said) < OPENING_LETTERS else "")
