"""An invented tea shop with no structured data, sort orders, cart links and a serial story that never ends."""

import re
from dataclasses import dataclass
from itertools import product as combinations
from operator import attrgetter
from random import Random
from urllib.parse import parse_qs, urlsplit

PER_PAGE = 6
ORDERS = {"name": "name", "price": "pence"}
DEPARTMENTS = {"black-tea": "Assam", "green-tea": "Sencha", "oolong": "Oolong", "teapots": "Teapot"}
RANGES = "Amber Harbour Highland Lantern Meadow Midnight Monsoon Orchard Pebble Quayside Sunday Winter".split()  # noqa: SIM905
STORY = "the kettle captain sailed past a misty island and traded tea for maps until dawn came again".split()  # noqa: SIM905
STYLE = (
    "body{font:16px/1.5 sans-serif;max-width:56em;margin:auto}ul{display:flex;flex-wrap:wrap;gap:1em;padding:0}"
    "li{list-style:none}.card{width:16em}img{background:#dfe8dc}del{color:#777}"
)


@dataclass(frozen=True)
class Product:
    number: int
    department: str
    name: str
    pence: int

    @property
    def path(self) -> str:
        return f"/shop/{self.name.lower().replace(' ', '-')}"

    @property
    def price(self) -> str:
        return f"{self.pence / 100:.2f}"


PRODUCTS = [
    Product(number, department, f"{line} {DEPARTMENTS[department]}", 450 + number * 37 % 40 * 55)
    for number, (department, line) in enumerate(combinations(DEPARTMENTS, RANGES), start=1)
]
_BY_PATH = {product.path: product for product in PRODUCTS}


def shop(path: str) -> str | None:
    parts = urlsplit(path)
    query = {name: values[0] for name, values in parse_qs(parts.query).items()}
    if parts.path == "/":
        return _page("Welcome", f"<p>Loose tea, and pots to brew it in.</p><h2>New in</h2>{_cards(PRODUCTS[::16])}")
    if parts.path in _BY_PATH:
        return _product(_BY_PATH[parts.path])
    if (department := parts.path.removeprefix("/departments/")) in DEPARTMENTS:
        return _listing(department, query.get("page", "1"), query.get("sort"))
    if chapter := re.fullmatch(r"/story/chapter/([0-9]{1,100})", parts.path):
        return _chapter(int(chapter[1]))
    if parts.path in ("/about", "/delivery"):
        return _page(parts.path[1:].title(), f"<p>This shop is invented, and so is its {parts.path[1:]} page.</p>")
    return None


def _page(title: str, main: str) -> str:
    menu = "".join(f'<li><a href="/departments/{name}">{_title(name)}</a></li>' for name in DEPARTMENTS)
    return (
        f'<!doctype html><html lang="en-GB"><head><title>{title} | Kettle and Fern</title><style>{STYLE}</style></head>'
        f'<body><header><a class="logo" href="/">Kettle and Fern</a><nav><ul class="menu">{menu}'
        '<li><a href="/story/chapter/1">Our story</a></li><li><a href="/account">My account</a></li></ul></nav>'
        f"</header><main><h1>{title}</h1>{main}</main>"
        '<footer><a href="/about">About</a> <a href="/delivery">Delivery</a><p>Free delivery over £40.00</p></footer>'
        "</body></html>"
    )


def _title(department: str) -> str:
    return department.replace("-", " ").capitalize()


def _cards(products: list[Product]) -> str:
    cards = "".join(
        f'<li class="card"><a href="{item.path}"><img src="/images/{item.number}.jpg" alt="" width="160" height="120">'
        f'<h3>{item.name}</h3></a><span class="price">£{item.price}</span> '
        f'<a class="buy" href="/cart/add?product={item.number}">Add to basket</a></li>'
        for item in products
    )
    return f'<ul class="products">{cards}</ul>'


def _listing(department: str, page: str, order: str | None) -> str | None:
    members = [item for item in PRODUCTS if item.department == department]
    members.sort(key=attrgetter(ORDERS.get(order or "", "number")), reverse=order not in ORDERS)
    pages = [str(number + 1) for number in range(len(members) // PER_PAGE)]
    if page not in pages:
        return None
    here, sorting = f"/departments/{department}", f"&amp;sort={order}" if order in ORDERS else ""
    orders = " ".join(f'<a href="{here}?sort={name}">{name}</a>' for name in ORDERS)
    steps = [(number, number) for number in pages] + [(number, "Next") for number in pages[int(page) :][:1]]
    pager = " ".join(
        f"<b>{label}</b>" if number == page else f'<a href="{here}?page={number}{sorting}">{label}</a>'
        for number, label in steps
    )
    cards = _cards(members[(int(page) - 1) * PER_PAGE :][:PER_PAGE])
    return _page(_title(department), f'<p class="sort">Sort by {orders}</p>{cards}<nav class="pager">{pager}</nav>')


def _product(item: Product) -> str:
    was = f"<del>£{item.pence * 1.25 / 100:.2f}</del> " if item.number % 5 == 0 else ""
    order = '<input type="number" name="quantity" value="1"> <button>Add to basket</button>'
    in_stock = item.number % 7 != 0
    return _page(
        item.name,
        f'<nav class="breadcrumb"><a href="/">Home</a> / '
        f'<a href="/departments/{item.department}">{_title(item.department)}</a></nav>'
        f'<div class="product"><img src="/images/{item.number}.jpg" alt="{item.name}" width="480" height="360">'
        f'<p class="price">{was}<span>£{item.price}</span></p><p class="sku">Product code: KF-{item.number:04}</p>'
        f'<p class="stock">{"In stock" if in_stock else "Sold out"}</p>'
        f'<form method="post" action="/cart">{order if in_stock else ""}</form><h2>Description</h2>'
        f'<p class="description">{item.name} is number {item.number} in our range. '
        "We pack it by hand in small batches, and send it the day you order.</p></div>",
    )


def _chapter(number: int) -> str:
    text = " ".join(Random(number).choices(STORY, k=120)).capitalize()
    onward = f'<a rel="next" href="/story/chapter/{number + 1}">Next chapter</a>'
    return _page(f"Chapter {number}", f"<article><p>{text}.</p></article><nav>{onward}</nav>")
