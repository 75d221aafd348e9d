"""The runs of text around a post's own, each with what its elements say about it."""

from dataclasses import dataclass

from navspider.kinds.thread.post_roles import DATE, UNREAD_TAGS, is_quote, roles_of
from navspider.page import Node

# A profile box and a row of buttons are far smaller: beyond this, the region is no single post.
# It also keeps the depth of the walk within Python's limit.
MAX_ELEMENTS = 600

_BOLD = frozenset({"b", "strong", "h2", "h3", "h4", "h5", "dt", "cite"})


@dataclass(slots=True)
class Piece:
    text: str
    node: Node
    near: int  # roles of its element and the two above
    far: int  # roles of all elements up to the post's
    link: Node | None
    bold: bool
    after_body: bool


def pieces_of(frame: list[Node], body: Node | None) -> list[Piece]:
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
