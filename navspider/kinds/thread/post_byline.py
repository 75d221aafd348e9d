"""Who wrote a post and when, read from what stands around its text."""

import re
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache

from navspider.kinds.thread.dates import TIME, find_date, machine_date
from navspider.kinds.thread.post_roles import AUTHOR, DATE, EXTRA, PROFILE, UNREAD_TAGS, is_quote, roles_of
from navspider.page import Node
from navspider.words import words

# A profile box and a row of buttons are far smaller: beyond this, the region is no single post.
# It also keeps the depth of the walk within Python's limit.
MAX_ELEMENTS = 600

_BOLD = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "dt", "cite"})

MAX_NAME = 40
MAX_DATE_LINE = 120
MIN_AUTHOR_EVIDENCE = 1.5

# Each choice starts with a plain character, so that the regex engine skips all others unread.
_PROFILE_URL = re.compile(
    r"memb|profil|user|people|person|author|mitglied|usuario|utente|uid\b|u(?<=[/?&;]u)[/=]|/[~@]"
)
_NOT_A_NAME = re.compile(r"[\W\d_]{0,4}|#.*|.*[:：]|.*: .*|[\d,.]+k? \w+|by|von|par|por|o(?:n|ff)line", re.I)
_NAME_LEAD = re.compile(r"(?:(?:posted |written )?by|von|par|por)\b:? +|[-(]? ?@|- ", re.I)
_WORDS = re.compile(r"\w+")
_STAMPS = ("datetime", "data-timestamp", "data-time", "content", "title")


@dataclass(slots=True)
class Piece:
    """A run of text, with what the elements around it say about it."""

    text: str
    node: Node
    near: int  # roles of its element and the two above
    far: int  # roles of all elements up to the post's
    link: Node | None
    bold: bool
    after_body: bool


def _pieces(frame: list[Node], body: Node | None) -> list[Piece]:
    """Without the `body`; where there is none, without quotes."""
    walk = _Walk(frame, body)
    for top in frame:
        walk.read(top, 0, 0, 0, 0, None, False)
    return walk.pieces


class _Walk:
    def __init__(self, frame: list[Node], body: Node | None) -> None:
        self.frame, self.body = frame, body
        self.pieces: list[Piece] = []
        self.after_body = False
        self.budget = MAX_ELEMENTS

    def read(self, node: Node, own: int, above: int, two_above: int, far: int, link: Node | None, bold: bool) -> None:
        """`own`, `above` and `two_above` are the roles of the element, its parent and its grandparent."""
        self.budget -= 1
        tag = node.tag
        if node is self.body:
            self.after_body = True
            return
        if self.budget < 0 or tag in UNREAD_TAGS or (self.body is None and node not in self.frame and is_quote(node)):
            return
        near, far = own | above | two_above, far | own
        link, bold = node if tag == "a" else link, bold or tag in _BOLD
        if (text := node.text) and not text.isspace():
            self.pieces.append(Piece(" ".join(text.split()), node, near, far, link, bold, self.after_body))
        elif tag in ("time", "a") or own & DATE:
            self.pieces.append(Piece("", node, near, far, link, bold, self.after_body))
        for child in node[:]:
            self.read(child, roles_of(child), own, above, far, link, bold)
            if self.budget < 0:
                return
            if (text := child.tail) and not text.isspace():
                self.pieces.append(Piece(" ".join(text.split()), node, near, far, link, bold, self.after_body))


@dataclass(slots=True)
class Byline:
    names: list[tuple[float, str]] = field(default_factory=list)
    date: str | None = None  # machine-readable if the page has that, else as shown
    profile_link: bool = False
    links: list[Piece] = field(default_factory=list)
    pieces: list[Piece] = field(default_factory=list)


def read_byline(region: list[Node], body: Node | None, language: str) -> Byline:
    pieces = _pieces(region, body)
    names = [
        (evidence, piece)
        for at, piece in enumerate(pieces)
        if 0 < len(piece.text) <= MAX_NAME
        and (piece.near & AUTHOR or piece.bold or piece.link is not None)
        and (evidence := _name_evidence(piece, language) - 0.03 * at) >= MIN_AUTHOR_EVIDENCE
    ]
    return Byline(
        names=[(evidence, _name_in(piece)) for evidence, piece in names],
        date=_posting_date(pieces, language),
        profile_link=any(links_to_profile(piece) for _, piece in names),
        links=[piece for piece in pieces if piece.link is not None],
        pieces=pieces,
    )


def choose_authors(bylines: list[Byline]) -> list[str | None]:
    """A label that stands in every post ("Profile") loses to a name that changes from post to post."""
    counts = Counter(name for byline in bylines for name in {name for _, name in byline.names})
    everywhere = {name for name, count in counts.items() if count == len(bylines) > 2}
    best = (max(byline.names, key=lambda n: n[0] - 1.2 * (n[1] in everywhere), default=None) for byline in bylines)
    return [name and name[1] for name in best]


def links_to_profile(piece: Piece) -> bool:
    return piece.link is not None and bool(_PROFILE_URL.search(piece.link.get(b"href", "").lower()))


def _name_in(piece: Piece) -> str:
    whole = (
        piece.text if piece.link is None or not len(piece.link) else " ".join("".join(piece.link.itertext()).split())
    )
    name = whole if whole.count(" ") == piece.text.count(" ") else piece.text
    name = name[1:-1] if name[0] + name[-1] == "()" else name
    return name[lead.end() :] if (lead := _NAME_LEAD.match(name)) else name


def _name_evidence(piece: Piece, language: str) -> float:
    text, own, profile = piece.text, roles_of(piece.node), links_to_profile(piece)
    if not (profile or piece.bold or (piece.near | own) & AUTHOR):  # most links are buttons
        return 0
    evidence = (
        2.0 * profile
        + 1.5 * bool(piece.near & AUTHOR)
        + 1.0 * bool(own & AUTHOR)
        + 0.8 * piece.bold
        + 1.0 * (not piece.after_body)
        - 2.0 * bool(own & PROFILE or (piece.near & PROFILE and not own & AUTHOR and not profile))
        - 2.0 * bool(piece.far & EXTRA)
        - 2.0 * (len(text) == 1 or text.isdigit())
        - 1.5 * (text.count(" ") > 2)
        - 0.5 * (piece.link is not None and not profile and not piece.near & AUTHOR)
    )
    if evidence < MIN_AUTHOR_EVIDENCE or _is_no_name(text):
        return 0
    return evidence if profile or find_date(text, language) is None else 0


@lru_cache(maxsize=5_000)  # labels and regulars stand in many posts
def _is_no_name(text: str) -> bool:
    return _NOT_A_NAME.fullmatch(text) is not None


def _stamp(piece: Piece) -> str | None:
    """The date that the element, or the one around it, gives to machines."""
    for node in (piece.node, piece.node.getparent()):
        if node is not None and (node.tag in ("time", "abbr") or piece.near & DATE):
            for name in _STAMPS:
                if (value := node.get(name)) and (stamp := machine_date(value)):
                    return stamp
    return None


def _posting_date(pieces: list[Piece], language: str) -> str | None:
    best, best_evidence = None, -0.5
    for at, piece in enumerate(pieces):
        if len(piece.text) > MAX_DATE_LINE:
            continue
        stamp, start = _stamp(piece), find_date(piece.text, language)
        if not stamp and start is None and not (piece.near & DATE and _tooltip_date(piece, language)):
            continue
        shown = _with_details(pieces, at, piece.text[start or 0 :], language)
        lead = piece.text[: start or 0].strip(" :") or (_label(pieces[at - 1]) if at else "")
        labelled = words("date_not_posted").intersection(_WORDS.findall(f"{lead[-40:]} {shown}".lower()))
        evidence = (
            2.0 * bool(TIME.search(shown))
            + 1.5 * bool(stamp)
            + 1.0 * bool(piece.near & DATE)
            + 0.5 * (not piece.after_body)
            - 4.0 * bool(labelled)
            - 2.0 * bool(piece.far & EXTRA)
            - 1.0 * bool(piece.near & PROFILE)
        )
        if evidence > best_evidence:
            best, best_evidence = stamp or shown, evidence
    return best


def _label(piece: Piece) -> str:
    """A subject or a name before the date is not its label, whatever words it has."""
    return piece.text if piece.link is None and (piece.text.count(" ") < 2 or piece.text.endswith(":")) else ""


def _tooltip_date(piece: Piece, language: str) -> str:
    tooltip = piece.node.get("title", "")
    start = find_date(tooltip, language) if len(tooltip) < MAX_NAME else None
    return "" if start is None else tooltip[start:]


def _with_details(pieces: list[Piece], at: int, shown: str, language: str) -> str:
    """A tooltip may spell out "2 days ago", and the time may stand in an element of its own."""
    shown = _tooltip_date(pieces[at], language) or shown
    if not TIME.search(shown):
        following = " ".join(piece.text for piece in pieces[at + 1 : at + 3])
        if (clock := TIME.search(following)) and clock.start() <= len(", um "):
            return f"{shown} {clock[0]}"
    return shown
