"""Invents small, plain pages of each type. Saved real pages are nearly all heavy, but hand-made sites are not."""

from collections.abc import Callable, Iterator
from random import Random

from navspider.lab.typed_pages import TypedPage
from navspider.page import Page

# Saved pages often come without their own address.
ONLY_SITE_KNOWN = 0.1
ONE_TITLE_FOR_ALL = 0.15
# Shops put a text for search engines, with the headline, under the list.
HEADLINE_BELOW = 0.1

_SYLLABLES = ("ba", "do", "fen", "gri", "hul", "ka", "lom", "mi", "nor", "pex", "ru", "sil", "tav", "wen", "zo")


def plain_pages(count: int) -> Iterator[TypedPage]:
    for number in range(count):
        kind, html, url = _Writer(number).page()
        yield TypedPage(Page(html, url), kind, f"plain{number}", None)


class _Writer(Random):
    """Writes one page, in nonsense words, leaving each optional part out at random."""

    def page(self) -> tuple[str, str, str]:
        self.has_classes, self.has_pictures = self.random() < 0.6, self.random() < 0.7
        self.money = self.choice(["${}.{}", "£{}.{}", "{},{} €", "EUR {}.{}", "{}{} kr", "{}.{} USD"])
        self.name = self.words(self.randint(1, 4)).title() + self.maybe(f" {self.randint(1, 999)}", 0.3)
        writers: list[tuple[str, Callable[[], str], list[str]]] = [
            *[("product", self.product, ["product", "p", "item", "shop"])] * 6,
            *[("category", self.category, ["category", "c", "products", "shop"])] * 2,
            *[("thread", self.thread, ["thread", "t", "topic"])] * 2,
            ("board", self.board, ["forum", "f", "board"]),
            ("category", self.hub, ["category", "c", "collections", "shop"]),
            ("other", self.home, [""]),
            ("other", self.index, ["blog", "category", "tag", "news"]),
            *[("other", self.article, ["blog", "help", "page", "news"])] * 2,
            *[("other", self.utility, ["shop", "product", "product", "info"])] * 4,
        ]
        kind, write, folders = self.choice(writers)
        main, folder = write(), self.choice([*folders, self.words(1), self.words(1)])
        slug, number = self.name.lower().replace(" ", "-"), self.randint(1, 10 ** self.randint(1, 7))
        path = self.choice([f"{folder}/{slug}", f"{folder}/{number}", f"{slug}.html", f"{folder}.php?id={number}"])
        if write == self.home:
            path = self.choice(["", "", "index.html", "en/"])
        elif self.random() < ONLY_SITE_KNOWN and kind != "category":
            path = ""
        heading, frame = self.choice(["h1", "h1", "h1", "h2"]), self.choice(["main", "div"])
        trail = self.maybe(self.tag("div", "breadcrumb", self.links(3))) * (write != self.home)
        title = self.words(2) if self.random() < ONE_TITLE_FOR_ALL else self.name + self.maybe(f" | {self.words(2)}")
        head = f"<{heading}>{self.name}</{heading}>"
        is_below = kind == "category" and self.random() < HEADLINE_BELOW
        content = main + head + self.prose(2) if is_below else head + main
        # Shops give a product's side pages its class names too.
        names = self.maybe("product-page") if "product" in folders else ""
        html = (
            f"<html><head><title>{title}</title></head><body><header>{self.links(12)}</header>"
            f"{self.tag(frame, names, trail + content)}{self.maybe(self.tag('footer', '', self.links(6)))}"
        )
        return kind, html, f"http://plain.example/{path}"

    def product(self) -> str:
        quantity = self.maybe('<input type="number" name="qty">')
        label = self.choice(["Add to cart", "Buy now", "Add to basket"])
        buy = self.choice([f"<form>{quantity}<button>{label}</button></form>", f'<a href="/cart?add=1">{label}</a>'])
        code = self.tag("p", "sku", f"{self.choice(['SKU', 'Item no.', 'Model'])}: X{self.randint(10, 9999)}")
        stock = self.tag("p", "stock", self.choice(["In stock", "Sold out"]))
        specs = self.table(["Material", "Weight", "Colour", "Dimensions", "Brand"][: self.randint(2, 5)])
        if self.random() < 0.2:
            facts = [code, specs, self.maybe(self.link("Request a quote"))]
        else:
            facts = [
                self.price(),
                self.choice([buy, buy, stock, buy + stock]),
                self.maybe(code),
                self.maybe(specs, 0.3),
            ]
        facts.insert(self.randint(0, len(facts)), self.tag("div", self.maybe("description"), self.prose(2)))
        picture = f'<img src="/1.jpg" alt="{self.maybe(self.name)}">' * self.has_pictures
        related = f"<h2>{self.choice(['Related products', self.words(2)])}</h2>"
        related += self.choice([self.cards(self.randint(2, 6)), self.links(5)])
        return self.tag("div", self.maybe("product"), picture + "".join(facts)) + self.maybe(related)

    def category(self) -> str:
        tools = self.tag("div", "toolbar", self.maybe("Sort by ") + self.links(6))
        cards = self.cards(self.choice([1, 2, 2, 3, 5, 8, 12, 20, 30]))
        return self.maybe(self.prose(1), 0.3) + self.maybe(tools) + cards + self.maybe(self.pager())

    def hub(self) -> str:
        """A category that shows only its sub-categories."""
        folder = self.choice(["category", "c", "collections", "shop"])
        tiles = (self.link(f'<img src="/1.jpg">{self.words(2)}', folder) for _ in range(self.randint(3, 16)))
        heading = self.maybe(f"<h2>{self.choice(['Shop by category', 'Refine search', self.words(2)])}</h2>")
        return self.maybe(self.prose(1)) + heading + "".join(self.tag("div", "category", tile) for tile in tiles)

    def home(self) -> str:
        self.name = self.choice(["Plain", "Welcome to Plain", "Home", self.name])
        shelves = (f"<h2>{self.words(2)}</h2>{self.cards(self.randint(2, 6))}" for _ in range(self.randint(0, 3)))
        return self.maybe(self.prose(2)) + self.maybe(self.links(12)) + "".join(shelves)

    def index(self) -> str:
        """Of a blog."""
        picture, more = '<img src="/1.jpg">' * self.has_pictures, self.maybe(self.link("Read more"))
        titles = (self.link(f"{picture}<h2>{self.words(6)}</h2>", "blog") for _ in range(self.randint(2, 12)))
        posts = (self.tag("article", "post", title + self.date() + self.prose(1) + more) for title in titles)
        return "".join(posts) + self.maybe(self.pager())

    def thread(self) -> str:
        frame, names = self.choice(["div", "article", "li", "tr"]), self.choice(["post", "message", "comment", ""])
        reply = self.maybe(self.link(self.choice(["Reply", "Quote"])))
        posts = (
            self.tag("span", "author", self.link(folder="user"))
            + self.date()
            + self.tag("div", "body", self.prose(2))
            + reply
            for _ in range(self.randint(1, 12))
        )
        return "".join(self.tag(frame, names, post) for post in posts) + self.maybe(self.pager())

    def board(self) -> str:
        folder, replies = self.choice(["thread", "topic", "t", "forum"]), self.choice(["replies", "posts", ""])
        frame, cell = self.choice([("tr", "td"), ("li", "span"), ("div", "div")])
        columns = self.randint(2, 4)
        rows = (
            [self.link(self.words(5), folder), f"{self.randint(0, 90)} {replies}", self.date(), self.link(None, "user")]
            for _ in range(self.randint(3, 25))
        )
        cells = ("".join(self.tag(cell, "", part) for part in row[:columns]) for row in rows)
        topics = "".join(self.tag(frame, "topic", row) for row in cells)
        return self.tag("table" if frame == "tr" else "ul", "topics", topics) + self.maybe(self.pager())

    def article(self) -> str:
        mention = f"<p>{self.words(9)} {self.amount()} {self.words(5)}.</p>"
        picture = f'<img src="/1.jpg" alt="{self.maybe(self.name)}">'
        parts = [self.maybe(self.date(), 0.3), self.maybe(picture, 0.3), self.prose(6), self.maybe(mention, 0.3)]
        return "".join(parts) + self.maybe(self.links(20)) + self.maybe(self.pager(), 0.3)

    def utility(self) -> str:
        total = f"<table><tr><td>{self.link()}</td><td>{self.price()}</td></tr><tr><th>Total</th><td>{self.price()}"
        reviews = "".join(self.tag("div", "review", self.date() + self.prose(1)) for _ in range(self.randint(1, 5)))
        question = "<form><label>Your name</label><input><textarea></textarea><button>Send</button></form>"
        self.name, main = self.choice(
            [
                ("Shopping cart", f"{total}</table>{self.link('Checkout')}" + self.maybe(self.cards(4), 0.3)),
                (self.choice(["Page not found", "Product not found"]), self.prose(1) + self.maybe(self.links(5))),
                (f"Reviews for {self.name}", self.maybe(self.price()) + reviews),
                (f"Ask a question about {self.name}", self.maybe(self.price()) + question),
                (f"{self.name} vs {self.words(2).title()}", self.cards(2) + self.links(6)),
                (f"Product {self.words(1)}", f"<p>{self.words(8)}.</p>" + self.link()),  # an empty wish list, say
                ("Log in", '<form><input name="login"><label>Password</label><input type="password"></form>'),
                (self.name, self.table([str(day) for day in range(1, 29)]) + self.pager()),
                (self.name, self.maybe(self.prose(1)) + self.links(30)),
            ]
        )
        return main

    def cards(self, count: int) -> str:
        frame, heading = self.choice(["li", "div", "article"]), self.choice(["h2", "h3", "span"])
        names, folder = self.choice(["product", "card", "item"]), self.choice(["product", "p", self.words(1)])
        picture = '<img src="/1.jpg" alt="">' * self.has_pictures
        buy = self.maybe(self.choice(["<button>Add to cart</button>", '<a href="/cart?add=1">Buy</a>']), 0.3)
        priced = self.random() < 0.85 or not picture
        titles = (self.link(f"{picture}<{heading}>{self.words(3)}</{heading}>", folder) for _ in range(count))
        cards = "".join(self.tag(frame, names, title + (self.price() + buy) * priced) for title in titles)
        return self.tag("ul" if frame == "li" else "div", self.choice(["products", "grid", ""]), cards)

    def table(self, terms: list[str]) -> str:
        return self.tag("table", "", "".join(f"<tr><th>{term}</th><td>{self.words(1)}</td></tr>" for term in terms))

    def pager(self) -> str:
        labels = [*map(str, range(1, self.randint(1, 6))), "Next"]
        return self.tag("div", "pagination", "".join(f'<a href="?page={label}">{label}</a>' for label in labels))

    def links(self, most: int) -> str:
        frame = self.choice(["<li>{}</li>", "{} "])
        return "<ul>" + "".join(frame.format(self.link()) for _ in range(self.randint(1, most))) + "</ul>"

    def link(self, text: str | None = None, folder: str = "x") -> str:
        return f'<a href="/{folder}/{self.randint(1, 9999)}">{text or self.words(2)}</a>'

    def price(self) -> str:
        return self.tag("span", "price", self.amount())

    def amount(self) -> str:
        return self.money.format(self.randint(1, 400), self.randint(10, 99))

    def date(self) -> str:
        return self.tag("time", "date", f"2021-03-{self.randint(10, 28)} 10:{self.randint(10, 59)}")

    def prose(self, most: int) -> str:
        return "".join(f"<p>{self.words(self.randint(4, 50))}.</p>" for _ in range(self.randint(1, most)))

    def words(self, count: int) -> str:
        return " ".join("".join(self.choices(_SYLLABLES, k=2)) for _ in range(count))

    def tag(self, tag: str, names: str, inside: str) -> str:
        return f'<{tag} class="{names * self.has_classes}">{inside}</{tag}>'

    def maybe(self, part: str, chance: float = 0.5) -> str:
        return part if self.random() < chance else ""
