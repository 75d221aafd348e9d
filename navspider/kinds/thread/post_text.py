"""A post's text as plain lines, with quoted lines behind `> `."""

from lxml import etree

from navspider.kinds.thread.post_roles import EXTRA, INLINE_TAGS, UNREAD_TAGS, is_quote, name_of, roles_named
from navspider.page import Node
from navspider.words import words

_PARAGRAPHS = frozenset({"p", "pre", "h1", "h2", "h3", "h4", "h5", "h6"})


class _Lines:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.pieces: list[str] = []
        self.quotes: list[Node] = []
        self.verbatim = 0

    def end_line(self, *, keep_empty: bool = False) -> None:
        text, prefix = "".join(self.pieces), "> " * len(self.quotes)
        self.pieces.clear()
        if text.strip():
            lines = text.strip("\r\n").splitlines() if self.verbatim else [" ".join(text.split())]
            self.lines += [(prefix + line).rstrip() for line in lines]
        elif keep_empty and self.lines and self.lines[-1].strip("> "):
            self.lines.append(prefix.rstrip())

    def open(self, node: Node) -> None:
        if node.tag not in INLINE_TAGS:
            self.end_line(keep_empty=node.tag == "br")
            # A quote's wrappers, heading and text are one level.
            if _quotes(node) and (not self.quotes or (node.tag == "blockquote" and self._in_blockquote())):
                self.quotes.append(node)
            self.verbatim += node.tag == "pre"
        self.pieces.append(node.text or "")

    def close(self, node: Node) -> None:
        if node.tag not in INLINE_TAGS and node.tag != "br":
            self.end_line()
            self.verbatim -= node.tag == "pre"
            if self.quotes and self.quotes[-1] is node:
                self.quotes.pop()
                while self.lines and not self.lines[-1].strip("> "):
                    self.lines.pop()
                self.end_line(keep_empty=True)
            elif node.tag in _PARAGRAPHS:
                self.end_line(keep_empty=True)

    def _in_blockquote(self) -> bool:
        return self.quotes[-1].tag == "blockquote"


def _quotes(node: Node) -> bool:
    """Older templates have no class for a quote: a box opens with the word."""
    heading = (node[0].text or "").strip() if len(node) > 1 and not (node.text or "").strip() else ""
    return is_quote(node) or (heading.endswith(":") and heading[:-1].strip().lower() in words("post_quote"))


def post_text(body: Node) -> str:
    out = _Lines()
    out.verbatim = int(body.tag == "pre")
    walk = etree.iterwalk(body, events=("start", "end"))
    skipped = None
    for event, node in walk:
        if node is body:
            out.pieces.append(node.text or "" if event == "start" else "")
        elif event == "end":
            if node is not skipped:
                out.close(node)
            out.pieces.append(node.tail or "")
        elif node.tag in UNREAD_TAGS or (not out.verbatim and roles_named(name_of(node)) & EXTRA):
            skipped = node
            walk.skip_subtree()
        else:
            out.open(node)
    out.end_line()
    return "\n".join(out.lines).strip("\n")
