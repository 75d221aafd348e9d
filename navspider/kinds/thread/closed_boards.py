"""Notes the boards that ask for a login. They are told from other such pages by having URLs like open boards."""

import re
from urllib.parse import urlsplit

from navspider.page.pagination.page_urls import without_session
from navspider.store.state import SiteState, Table
from navspider.words import words

# The summary names a few; and every "reply" button leads to a login too, so only so many of a pattern are kept.
MAX_NAMED = 5
MAX_KEPT = 200

_FIRST_PARAMETER = re.compile(r"/?[a-z_]*")


class ClosedBoards:
    def __init__(self, state: SiteState) -> None:
        self.board_patterns: Table[bool] = state.table("thread.board_kinds")
        self.closed: Table[list[str]] = state.table("thread.closed")

    def saw_board(self, url: str) -> None:
        self.board_patterns[_url_pattern(url)] = True

    def is_like_a_board(self, url: str) -> bool:
        return _url_pattern(url) in self.board_patterns

    def saw_wall(self, url: str) -> None:
        if urlsplit(url).path.rstrip("/").rpartition("/")[2] in words("thread_forms"):
            return
        pattern, url = _url_pattern(url), without_session(url)
        urls = self.closed.get(pattern, [])
        if url not in urls and len(urls) < MAX_KEPT and (urls or len(self.closed) < MAX_KEPT):
            self.closed[pattern] = [*urls, url]

    def notes(self) -> list[str]:
        boards = sorted(url for pattern, urls in self.closed.items() if pattern in self.board_patterns for url in urls)
        more = f" and {len(boards) - MAX_NAMED} more" if len(boards) > MAX_NAMED else ""
        return [f"Boards for members only were left: {', '.join(boards[:MAX_NAMED])}{more}."] if boards else []


def _url_pattern(url: str) -> str:
    """What the addresses of all boards share: the folder, or the script with its first parameter."""
    parts = urlsplit(without_session(url).lower())
    folder, _, last = parts.path.rstrip("/").rpartition("/")
    parameter = _FIRST_PARAMETER.match(parts.query)
    if not parts.query and (folder.count("/") > 0 or any(map(str.isdigit, last))):
        return f"{'/'.join(folder.split('/')[:3])}/*"
    return f"{folder}/{last}?{parameter and parameter[0]}"
