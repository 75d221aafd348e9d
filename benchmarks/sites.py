"""Generated and recorded sites, each a function from a proxied request to an answer."""

import json
import re
from random import Random
from urllib.parse import urlsplit

from navspider.lab.recording import Recording
from tests.support.server import Answer
from tests.support.shop import Shop

WORDS = re.findall(r"\w+", "oak ash beech grain edge bevel joint glue bench saw sharp true square flat dry cut fit")
THREADS_A_PAGE = 25
POSTS_A_PAGE = 10
HELP_PAGES = 140


def prose(seed, words):
    return " ".join(Random(seed).choices(WORDS, k=words)).capitalize() + "."


class TinyShop(Shop):
    """Pages of about 1 kB, so that what is timed is mostly Scrapy. Products have JSON-LD for the peer to read."""

    def __init__(self, products):
        super().__init__(products, departments=4)
        self._listed = {}

    def listing(self, department, number):
        if (department, number) not in self._listed:
            self._listed[department, number] = super().listing(department, number)
        return self._listed[department, number]

    def product(self, n):
        offer = {"@type": "Offer", "price": self.products[n].price, "priceCurrency": "GBP"}
        data = {"@context": "https://schema.org", "@type": "Product", "name": self.products[n].name, "offers": offer}
        script = f'<script type="application/ld+json">{json.dumps(data)}</script>'
        return super().product(n).replace("</head>", f"{script}</head>")


class HeavyShop(TinyShop):
    """Pages of about 150 kB with 150 different links, as real shops have."""

    def __init__(self, products):
        super().__init__(products)
        entries = "".join(
            f'<li class="menu-item level-2"><div class="wrap"><a href="/help/{n}"><span>{prose(n, 2)}</span>'
            f'</a><i class="icon"></i><p class="hint"><span>{prose(n, 12)}</span></p></div></li>'
            for n in range(HELP_PAGES)
        )
        script = f"<script>var translations = {json.dumps([prose(n, 20) for n in range(1050)])}</script>"
        self._furniture = f'<footer><ul class="site-menu">{entries}</ul></footer>{script}</body>'

    def __call__(self, hit):
        advice = re.search(r"/help/(\d+)$", hit.path)
        return self.page(prose(advice[1], 3), f"<p>{prose(advice[1], 200)}</p>") if advice else super().__call__(hit)

    def page(self, title, main):
        return super().page(title, main).replace("</body>", self._furniture)


class ScriptedShop(TinyShop):
    """Its listings are built by a script, and its product pages are plain."""

    def page(self, title, main):
        if title.startswith("Department"):
            hidden = json.dumps(main.encode().hex())
            decode = f"decodeURIComponent({hidden}.replace(/../g, '%$&'))"
            main = f'<div id="app"></div><script>document.getElementById("app").innerHTML = {decode}</script>'
        return super().page(title, main)


def forum(threads):
    """One board, where each fifth thread has a second page."""

    def page(title, main):
        return f'<html lang="en"><title>{title}</title><body><a href="/">Forum</a><h1>{title}</h1>{main}</body></html>'

    def board(number):
        shown = range((number - 1) * THREADS_A_PAGE, min(number * THREADS_A_PAGE, threads))
        rows = "".join(
            f'<tr class="topic"><td><a href="/thread/{n}">{prose(n, 5)}</a></td><td>{n % 9} replies</td>'
            f'<td class="lastpost">by user{n % 50} on 2024-05-{n % 28 + 1:02}</td></tr>'
            for n in shown
        )
        onward = f'<a rel="next" href="/?page={number + 1}">Next</a>' if shown.stop < threads else ""
        return page("Workshop forum", f'<table class="topics">{rows}</table>{onward}') if shown else None

    def thread(n, number):
        posts = "".join(
            f'<div class="post" id="post{n}{number}{k}"><span class="author">user{(n + k) % 50}</span>'
            f'<time datetime="2024-05-0{number}T10:0{k}:00Z">May {number}, 2024</time>'
            f'<div class="content">{prose(f"{n} {number} {k}", 40)}</div></div>'
            for k in range(POSTS_A_PAGE)
        )
        onward = f'<a rel="next" href="/thread/{n}?page=2">Next</a>' if n % 5 == 0 and number == 1 else ""
        return page(prose(n, 5), f'{posts}<div class="pager">{onward}</div>')

    def answer(hit):
        found = re.search(r"\.test/(?:thread/(\d+))?(?:\?page=(\d+))?$", hit.path)
        return found and (thread(int(found[1]), int(found[2] or 1)) if found[1] else board(int(found[2] or 1)))

    return answer


def replayed(recording: Recording):
    """All as http, because a proxy can answer for that without a certificate."""

    def answer(hit):
        known = recording.recorded_url(hit.path) or recording.recorded_url(hit.path.replace("http:", "https:", 1))
        if not known:
            return None
        if known.startswith("http:") and recording.responses[known].headers.get("location") == f"https{known[4:]}":
            known = recording.recorded_url(f"https{known[4:]}") or known
        found = recording.responses[known]
        headers = {
            name.title(): found.headers[name].replace("https://", "http://")
            for name in ("content-type", "location")
            if name in found.headers
        }
        return Answer(found.body.replace(b"https://", b"http://"), found.status, headers)

    return answer


def start_of(recording: Recording):
    first = recording.truth.get("start_url") or next(url for url in recording.responses if "robots.txt" not in url)
    return urlsplit(first)._replace(scheme="http").geturl()
