"""A plain shop whose catalogue a test can edit between crawls."""

import json
import re
from dataclasses import dataclass

from tests.support.server import Answer

PER_PAGE = 10
KINDS = ["Chisel", "Plane", "Mallet", "Clamp", "Rasp", "Gouge", "Square"]


@dataclass
class Product:
    name: str
    price: str
    in_stock: bool = True


class Shop:
    """Call it with a hit. Products live under /product/N, and departments under /category/N."""

    def __init__(self, products=30, departments=2):
        self.departments = departments
        self.products = {n: Product(f"{KINDS[n % 7]} No. {n}", f"{10 + n}.50") for n in range(1, products + 1)}

    def __call__(self, hit):
        path = re.sub(r"^https?://[^/]+", "", hit.path)
        if path == "/":
            return self.page("Welcome", "<p>Tools for people who work with wood.</p>")
        if found := re.fullmatch(r"/category/(\d+)(?:\?page=(\d+))?", path):
            return self.listing(int(found[1]), int(found[2] or 1))
        if (found := re.fullmatch(r"/product/(\d+)", path)) and int(found[1]) in self.products:
            return self.product(int(found[1]))
        return None

    def page(self, title, main):
        menu = "".join(f'<li><a href="/category/{n}">Department {n}</a></li>' for n in range(self.departments))
        return (
            f'<!doctype html><html lang="en"><head><title>{title} | Joinery Supply</title></head><body>'
            f'<header><a href="/">Joinery Supply</a><nav><ul class="menu">{menu}</ul></nav></header>'
            f"<main><h1>{title}</h1>{main}</main></body></html>"
        )

    def cards(self, numbers):
        cards = "".join(
            f'<li class="card"><a href="/product/{n}"><img src="/images/{n}.jpg" alt="">'
            f'<h3>{self.products[n].name}</h3></a><span class="price">£{self.products[n].price}</span></li>'
            for n in numbers
        )
        return f'<ul class="products">{cards}</ul>'

    def listing(self, department, number):
        members = [n for n in self.products if n % self.departments == department]
        shown = members[(number - 1) * PER_PAGE : number * PER_PAGE]
        if not shown:
            return None
        onward = f'<a href="/category/{department}?page={number + 1}">Next</a>' if shown[-1] != members[-1] else ""
        return self.page(f"Department {department}", f'{self.cards(shown)}<div class="pager">{onward}</div>')

    def product(self, n):
        product = self.products[n]
        offer = '<input type="number" name="quantity" value="1"><button>Add to cart</button>'
        return self.page(
            product.name,
            f'<div class="product"><img src="/images/{n}.jpg" alt="{product.name}" width="600" height="600">'
            f'<p class="price">£{product.price}</p><p class="sku">Product code: JS-{n:05}</p>'
            f'<p class="stock">{"In stock" if product.in_stock else "Sold out"}</p>'
            f'<form method="post" action="/cart">{offer if product.in_stock else ""}</form><h2>Description</h2>'
            f'<p class="description">Forged from tool steel, with a beech handle. Pattern {n} of our range.</p></div>',
        )


class ReviewedShop(Shop):
    def __init__(self, products):
        super().__init__(products)
        self.reviews = {n: {"ada": 5, "bo": 3} for n in self.products}

    def __call__(self, hit):
        if found := re.match(r"/reviews/(\d+)", hit.path):
            reviews = [
                {"id": f"{found[1]}-{by}", "by": by, "stars": stars}
                for by, stars in self.reviews.get(int(found[1]), {}).items()
            ]
            return Answer(json.dumps(reviews), headers={"Content-Type": "application/json"})
        return super().__call__(hit)
