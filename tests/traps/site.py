"""A small shop into which a test mounts one trap, or one real thing that looks like a trap."""

import json
import re
from dataclasses import dataclass
from html import escape
from itertools import count
from pydoc_data.topics import topics
from random import Random
from urllib.parse import parse_qsl, urlsplit

from tests.traps.driver import START, Redirect

# Real English that every Python has.
SENTENCES = list(
    dict.fromkeys(re.findall(r"[A-Z][a-z]+ [\w ,;\"()-]{40,240}\.", " ".join(" ".join(topics.values()).split())))
)
WORDS = " ".join(SENTENCES).lower().replace(".", "").replace(",", "").split()
PLAIN_WORDS = sorted({word for word in WORDS if word.isalpha() and len(word) > 3})
COLOURS = ["red", "blue", "green", "black", "white", "grey", "amber", "teal", "ochre", "plum"]
THINGS = ["jug", "bowl", "plate", "mug", "vase", "dish"]
PRODUCTS = [f"{colour}-{thing}" for thing in THINGS for colour in COLOURS]
PER_PAGE = 10
SMALL_PRINT = " ".join(SENTENCES[-12:])


@dataclass
class Body:
    heading: str
    html: str


def anchors(*targets):
    """Each target is an address, or a pair of address and label."""
    pairs = ((target, "More") if isinstance(target, str) else target for target in targets)
    return "<ul>" + "".join(f'<li><a href="{escape(href)}">{label}</a></li>' for href, label in pairs) + "</ul>"


def prose(number, length=6):
    """A passage that shares no sentence with those of other numbers below 150."""
    return f"<p>{escape(' '.join(SENTENCES[number * 6 : number * 6 + length]))}</p>"


def rng(*seed):
    return Random(repr(seed))


def token(*seed):
    return f"{rng(*seed).getrandbits(96):024x}"


def salad(*seed, length=150):
    return rng(*seed).choices(WORDS, k=length)


def slug(*seed):
    return "-".join(rng(*seed).sample(PLAIN_WORDS, 2))


def product_path(number):
    return f"/product/{PRODUCTS[number]}-{7000 + number}"


def cards(numbers, path=product_path):
    card = '<div class="card"><a href="{}"><h3>{}</h3></a><span class="price">${}.00</span></div>'
    return "".join(card.format(escape(path(n)), PRODUCTS[n].replace("-", " "), 10 + n) for n in numbers)


def product(number, extra=""):
    """They differ in one word."""
    offer = f'<p class="offer">${10 + number}.00</p><form method="post"><button>Add to cart</button></form>'
    markup = {"@type": "Product", "name": PRODUCTS[number].replace("-", " "), "sku": f"V{7000 + number}"}
    markup["offers"] = {"@type": "Offer", "price": 10 + number, "priceCurrency": "USD"}
    offer += f'<script type="application/ld+json">{json.dumps(markup)}</script>'
    return Body(PRODUCTS[number].replace("-", " "), f"{offer}<p>Thrown by hand and glazed twice.</p>{extra}")


class Site:
    """`exhibit(path, query)` answers for all that is not the shop's, and for what it wants to take over."""

    def __init__(self, exhibit, entries, theme="semantic", on_products=None, on_listings=None):
        self.exhibit, self.entries, self.theme = exhibit, entries, theme
        self.on_products = on_products or (lambda number: "")
        self.on_listings = on_listings or (lambda path: "")
        self.views = count()

    def __call__(self, url):
        parts = urlsplit(url)
        path, query = parts.path, dict(parse_qsl(parts.query))
        body = self.shop(path, query) or self.exhibit(path, query)
        return body if body is None or isinstance(body, Redirect) else self.page(body)

    def is_shop(self, url):
        parts = urlsplit(url)
        return self.shop(parts.path, dict(parse_qsl(parts.query))) is not None

    def shop(self, path, query):
        paths = {product_path(number): number for number in range(len(PRODUCTS))}
        if path == "/" and not query:
            return Body("Welcome", "<p>Pottery from the valley.</p>")
        if path in paths and not query:
            return product(paths[path], self.on_products(paths[path]))
        number = int(query.get("page", 1)) if query.keys() <= {"page"} else 0
        if path == "/shop" and 1 <= number <= len(PRODUCTS) // PER_PAGE:
            onward = anchors((f"/shop?page={number + 1}", "Next")) if number < len(PRODUCTS) // PER_PAGE else ""
            shown = cards(range((number - 1) * PER_PAGE, number * PER_PAGE))
            return Body("Shop", shown + onward + self.on_listings(path))
        return None

    def page(self, body):
        menu = anchors(("/", "Home"), ("/shop", "Shop"), *self.entries)
        if self.theme == "restless":  # no two answers are the same
            view = next(self.views)
            tip, picks = rng(view).choice(SENTENCES[-40:-12]), rng(view).sample(range(len(PRODUCTS)), 2)
            box = f'<div class="box"><p>{tip}</p>{anchors(*((product_path(n), PRODUCTS[n]) for n in picks))}</div>'
            content = f"<h1>{body.heading}</h1>{body.html}{box}<p>Visitors so far: {view}</p>"
            return f"<title>{body.heading} | Valley Pottery</title><div>{menu}</div><div>{content}</div>"
        if self.theme == "portal":
            return _portal(body, menu, next(self.views))
        if self.theme == "semantic":
            head = f"<title>{body.heading} | Valley Pottery</title>"
            return (
                f"{head}<nav>{menu}</nav><main><h1>{body.heading}</h1>{body.html}</main><footer>{SMALL_PRINT}</footer>"
            )
        # Nothing marks the content, and every page has the same title and much of the same text.
        frame = "".join(f'<div class="{name}">{name}</div>' for name in PLAIN_WORDS[:30])
        content = f"<h2>{body.heading}</h2>{body.html}"
        return f"<title>Valley Pottery</title><div>{menu}</div><div>{content}</div><div>{SMALL_PRINT}</div>{frame}"


def _portal(body, menu, view):
    """A heavy frame without semantic tags, much of which is drawn anew for each view."""
    draw = rng(view, "portal")
    picks = "".join(
        f'<div class="pick"><a href="{product_path(n)}"><img src="/thumb/{n}.jpg">{PRODUCTS[n]}</a>'
        f"<b>${10 + n}.00</b></div>"
        for n in draw.sample(range(len(PRODUCTS)), 3)
    )
    boxes = {
        "Tip of the day": f'<p class="tip">{escape(draw.choice(SENTENCES[-60:-12]))}</p>',
        "Have you seen": picks,
        "Who is here": f'<p class="online">{draw.randrange(200)} users online</p>',
        "Newsletter": f'<form><input type="hidden" name="csrf" value="{token(view)}"><button>Join</button></form>',
        "About us": f"<p>{escape(SMALL_PRINT)}</p>",
    }
    side = "".join(f'<div class="block"><h4>{title}</h4>{html}</div>' for title, html in boxes.items())
    stamp = f"Served at {view // 60 % 24}:{view % 60:02} by node {draw.randrange(9)}, request {token(view)[:10]}"
    return (
        f'<title>{body.heading} | Valley Pottery</title><div id="top">{menu}</div><div id="left">{side}</div>'
        f'<div id="middle"><h1>{body.heading}</h1>{body.html}</div><div id="bottom">{stamp}</div>'
    )


PRODUCT_URLS = {START + product_path(number)[1:] for number in range(len(PRODUCTS))}
