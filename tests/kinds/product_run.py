"""Product pages, and a run that judges them one by one."""

import json
from copy import deepcopy

from navspider.kinds.product.target import ProductTarget
from navspider.options.options import Seed
from navspider.page import Page
from navspider.store.state import LASTING, SiteState

SITE = "http://shop.example"
BOILERPLATE = "Every tool is ground, honed and oiled in our own workshop before it leaves, and is guaranteed for life."


def product(path, name="Jack plane", *, canonical=None, code=None, sku=None, lang="en", hreflang=None, **parts):
    parts = {"price": "45.00", "text": f"Seen at {path}.", "after": "", "picture": "/tool.jpg", "more": "", **parts}
    head = f'<link rel="canonical" href="{canonical}">' if canonical else ""
    head += "".join(f'<link rel="alternate" hreflang="{tag}" href="{url}">' for tag, url in (hreflang or {}).items())
    field = f'<input type="hidden" name="product_id" value="{code}">' if code else ""
    return Page(
        f'<html lang="{lang}"><head><title>{name} | Elm</title>{head}</head><body><nav><a href="{path}">Back</a></nav>'
        f'<div class="product"><h1>{name}</h1><img src="{parts["picture"]}"><p class="price">£{parts["price"]}</p>'
        f'{f"<p>SKU: {sku}</p>" if sku else ""}<form>{field}<input name="qty"><button>Add to cart</button></form>'
        f'<p class="description">{parts["text"]}</p>{parts["more"]}</div>{parts["after"]}</body></html>',
        SITE + path,
    )


def cards(*numbers):
    return "".join(
        f'<li class="card"><a href="/p/{n}"><img src="/{n}.jpg">Tool {n}</a><span class="price">£{n}.00</span>'
        f'<form><input type="hidden" name="product_id" value="{n}"><button>Add to cart</button></form></li>'
        for n in numbers
    )


class Run:
    """One run on a site whose start page is in English."""

    def __init__(self, saved=None):
        self.saved = saved or {}
        self.state = SiteState(deepcopy(self.saved))
        self.target = ProductTarget("shop.example", Seed("shop.example", (f"{SITE}/",)), self.state, None)
        self.judge(Page('<html lang="en"><h1>Welcome</h1>', f"{SITE}/"), layout=99)

    def judge(self, page, layout=0):
        return self.target.judge(page, layout)

    def records(self, *pages):
        return [finding for page in pages for finding in self.judge(page).findings] + self.target.finish()

    def resumed(self):
        for name, changes in json.loads(json.dumps(self.state.take_changes())).items():
            table = self.saved.get(name, {}) | changes
            self.saved[name] = {key: value for key, value in table.items() if value is not None}
        return Run(self.saved)

    def next(self):
        return Run({name: table for name, table in self.resumed().saved.items() if name.startswith(LASTING)})
