"""A response, parsed once."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from copy import copy
from datetime import UTC, datetime
from functools import wraps
from operator import attrgetter
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

from parsel import Selector, SelectorList

from navspider.page.layout import LANDMARKS, Layout, layout_of
from navspider.page.lazy import lazy
from navspider.page.links import Link, find_links
from navspider.page.tree import Node, TagIndex, parse, text_of
from navspider.page.urls import resolve

P = ParamSpec("P")
T = TypeVar("T")

# The tags that readers look for all over a page, and all over its body.
_TAGS = ("script", "meta", "base", "link", "title", "h1", "img", "form", "label", "input", "select", "button")
_BODY_TAGS = (*LANDMARKS, "main", "footer", "img", "input", "textarea")
_UNKNOWN = object()
_KEPT_AS: dict[object, str] = {}  # the attribute that holds the result of each `per_page` function


class Page:
    """Everything is computed on first use and kept. The tree is shared, so nobody may change it."""

    def __init__(
        self,
        html: str,
        url: str,
        *,
        encoding: str = "utf-8",
        headers: Mapping[str, str] | None = None,
        fetched_at: datetime | None = None,
    ) -> None:
        self.html = html
        self.url = url
        self.encoding = encoding
        self.headers = headers or {}  # names in lower case
        self.fetched_at = fetched_at or datetime.now(UTC)
        self.memo: dict[Hashable, Any] = {}

    @lazy
    def root(self) -> Node:
        return parse(self.html)

    @lazy
    def body(self) -> Node:
        return next(self.root.iterchildren("body"), self.root)

    @lazy
    def elements(self) -> list[Node]:
        """The body and all that is in it. Every walk over a large tree is slow, so this one is shared."""
        return list(self.body.iter())

    @lazy
    def tagged(self) -> TagIndex:
        """`page.tagged("input", "select")` spares a walk over the tree, for the tags that are often asked for."""
        return TagIndex(self.root, _TAGS)

    @lazy
    def tagged_in_body(self) -> TagIndex:
        return TagIndex(self.body, _BODY_TAGS)

    @lazy
    def classes(self) -> list[str | None]:
        """The class attribute of each of the `elements`."""
        return [node.get(b"class") for node in self.elements]

    @lazy
    def distinct_classes(self) -> set[str]:
        return {names for names in set(self.classes) if names is not None}

    @lazy
    def scripts(self) -> Sequence[Node]:
        return self.tagged("script")

    @lazy
    def title(self) -> str:
        return next(map(text_of, self.tagged("title")), "")

    @lazy
    def text(self) -> str:
        return text_of(self.body)

    @lazy
    def language(self) -> str:
        """The declared language tag in lower case (`pt-br`), or an empty string."""
        declared = self.root.get("lang") or self.meta.get("og:locale") or self.meta.get("content-language") or ""
        return declared.strip().lower().replace("_", "-")

    @lazy
    def meta(self) -> dict[str, str]:
        """The first content of each META name, property or http-equiv, by its lower-case name."""
        found: dict[str, str] = {}
        for node in self.tagged("meta"):
            name = node.get(b"property") or node.get(b"name") or node.get(b"http-equiv")
            if name and (content := node.get("content")):
                found.setdefault(name.lower(), content.strip())
        return found

    @lazy
    def anchors(self) -> list[Link]:
        """The links that are written as links."""
        return find_links(self.root, self.base_url, self.encoding)

    @lazy
    def links(self) -> list[Link]:
        """With those of a pager that is made of buttons or a drop-down list."""
        from navspider.page.pagination.pager import control_links  # it reads pages, so it imports this module

        return self.anchors + control_links(self)

    @lazy
    def base_url(self) -> str:
        href = next((node.get("href") for node in self.tagged("base") if node.get("href")), None)
        return (resolve(self.url, href) if href else None) or self.url

    def related(self, rel: str) -> list[Link]:
        """The `<link>` elements with that `rel`, other than style sheets."""
        nodes = self._link_elements.get(rel, [])
        return [Link(url, node) for node in nodes if (url := self.resolve(node.get("href", "")))]

    @lazy
    def canonical(self) -> str | None:
        """As declared: it may well be wrong."""
        return next((link.url for link in self.related("canonical")), None)

    @lazy
    def translations(self) -> dict[str, str]:
        """URLs by their lower-case `hreflang`."""
        nodes = self._link_elements.get("alternate", [])
        tagged = ((tag, self.resolve(node.get("href", ""))) for node in nodes if (tag := node.get("hreflang")))
        return {tag.lower(): url for tag, url in tagged if url}

    @lazy
    def layout(self) -> Layout:
        return layout_of(self.tagged_in_body, self.distinct_classes)

    @lazy
    def selector(self) -> Selector:
        """On the tree that is parsed already."""
        return Selector(root=self.root, type="html")

    def css(self, query: str) -> SelectorList[Selector]:
        return self.selector.css(query)

    def xpath(self, query: str, **variables: Any) -> SelectorList[Selector]:
        return self.selector.xpath(query, **variables)

    def resolve(self, href: str) -> str | None:
        return resolve(self.base_url, href, self.encoding)

    def assume(self, function: Callable[["Page"], T], result: T) -> None:
        """Gives a `per_page` function its result, where that is known from other pages."""
        setattr(self, _KEPT_AS[function], result)

    def forgetting(self, function: Callable[["Page"], object]) -> "Page":
        """A copy on the same tree, which computes that `per_page` function again, and all that take arguments."""
        view = copy(self)
        view.memo = self._notes()
        vars(view).pop(_KEPT_AS[function], None)
        return view

    def unparsed(self) -> "Page":
        """A copy of which nothing has been computed."""
        fresh = Page(self.html, self.url, encoding=self.encoding, headers=self.headers, fetched_at=self.fetched_at)
        fresh.memo = self._notes()
        return fresh

    def _notes(self) -> dict[Hashable, Any]:
        """What callers have put into the memo, without the results of functions."""
        return {key: value for key, value in self.memo.items() if not isinstance(key, tuple)}

    @lazy
    def _link_elements(self) -> dict[str, list[Node]]:
        by_rel: dict[str, list[Node]] = {}
        for node in self.tagged("link"):
            if (rel := node.get("rel", "")) != "stylesheet" and node.get("href"):
                by_rel.setdefault(rel.strip().lower(), []).append(node)
        return by_rel


def per_page(function: Callable[Concatenate[Page, P], T]) -> Callable[Concatenate[Page, P], T]:
    """Computes `function(page, ...)` once for each page and set of arguments, so that its callers share the work."""
    if function.__code__.co_argcount == 1:
        # A page makes some hundred such calls. As an attribute, a known result is found without running any Python.
        name = f"{function.__module__} {function.__qualname__}".replace(".", " ")
        setattr(Page, name, lazy(function, name))
        getter = attrgetter(name)
        _KEPT_AS[getter] = name
        return cast("Callable[..., T]", getter)

    def with_arguments(page: Page, /, *args: P.args, **kwargs: P.kwargs) -> T:
        key = (function, *args, *kwargs.items())
        result: T = page.memo.get(key, _UNKNOWN)
        if result is _UNKNOWN:
            result = page.memo[key] = function(page, *args, **kwargs)
        return result

    return wraps(function)(with_arguments)
