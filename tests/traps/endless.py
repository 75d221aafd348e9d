"""Endless URL spaces. Each function gives the arguments of a Site."""
# ruff: noqa: RET503

import json
import re
from datetime import date, timedelta
from itertools import count, pairwise
from urllib.parse import quote, urlencode

from tests.traps.driver import Redirect
from tests.traps.site import (
    COLOURS,
    PLAIN_WORDS,
    PRODUCTS,
    SENTENCES,
    WORDS,
    Body,
    anchors,
    cards,
    product,
    product_path,
    rng,
    salad,
    slug,
    token,
)

TRAPS = {}
FILTERS = {
    "glaze": COLOURS[:5],
    "size": ["small", "medium", "large"],
    "order": ["cheap", "new"],
    "made": ["here", "away"],
}
FILTERS |= {"shape": ["round", "oval"], "use": ["table", "oven", "garden"]}
SYNONYMS = [
    ["ship", "boat", "vessel", "barque", "craft"],
    ["sailed", "drifted", "glided", "moved", "slid"],
    ["grey", "dull", "leaden", "dim", "pale"],
    ["captain", "master", "skipper", "pilot", "mate"],
    ["watched", "studied", "eyed", "scanned", "saw"],
    ["shore", "coast", "land", "beach", "strand"],
]


def trap(function):
    TRAPS[function.__name__] = function
    return function


def at(pattern, answer, *entries, **more):
    def exhibit(path, query):
        match = re.fullmatch(pattern, path)
        return answer(match, query) if match else None

    return {"exhibit": exhibit, "entries": entries, **more}


def retold(*seed):
    lines = ["The {0} {1} under a {2} sky.", "Her {3} {4} the {5} all night.", "No {5} was ever so {2} to a {3}."]
    lines += ["Still the {0} {1} on, and nobody {4} it go."]
    pick = rng(*seed).choice
    return "<p>" + " ".join(line.format(*map(pick, SYNONYMS)) for line in lines) + "</p>"


def some_products(*seed):
    return cards(rng(*seed).sample(range(len(PRODUCTS)), 8))


@trap
def retold_chapters():
    return at(
        r"/saga/(\d+)", lambda m, q: Body(f"Part {m[1]}", retold(m[1]) + anchors(f"/saga/{int(m[1]) + 1}")), "/saga/1"
    )


@trap
def chapters_of_borrowed_sentences():
    def answer(m, q):
        n = int(q["part"])
        return Body(
            f"Part {n}",
            f"<p>{' '.join(rng(n).sample(SENTENCES, 8))}</p>" + anchors(f"?part={n + 1}", f"?part={max(n - 1, 1)}"),
        )

    return at("/read.php", answer, "/read.php?part=1")


@trap
def chapters_in_chinese():
    def answer(m, q):
        text = "".join(chr(0x4E00 + int(3000 * draw**3)) for draw in (rng(m[1], i).random() for i in range(300)))
        return Body(f"第{m[1]}章", f"<p>{text}。</p>" + anchors((f"/xs/{int(m[1]) + 1}.html", "下一章")))

    return at(r"/xs/(\d+)\.html", answer, "/xs/1.html")


@trap
def signed_chapters():
    """It knows which addresses it handed out."""
    issued = {token(0)}

    def answer(m, q):
        if m[1] in issued:
            issued.add(token(m[1]))
            return Body("The voyage", retold(m[1]) + anchors(f"/saga/{token(m[1])}"))

    return at(r"/saga/(\w+)", answer, f"/saga/{token(0)}")


@trap
def facts_about_numbers():
    def answer(m, q):
        n = int(m[1])
        text = f"<p>{n} is {'odd' if n % 2 else 'even'}. Its square is {n * n}, and in binary it is {n:b}.</p>"
        return Body(f"The number {n}", text + anchors(*(f"/number/{k}" for k in (n + 1, n * 2, n * 3 + 1))))

    return at(r"/number/(\d+)", answer, "/number/1")


def _day_page(day, path):
    around = (day + timedelta(days) for days in (-1, 1, -7, 7, -30, 30))
    return Body(day.strftime("%A, %d %B %Y"), "<p>No events on this day.</p>" + anchors(*map(path, around)))


@trap
def calendar_in_the_path():
    def answer(m, q):
        return _day_page(date(*map(int, m.groups())), lambda day: f"/diary/{day:%Y/%m/%d}/")

    return at(r"/diary/(\d{4})/(\d\d)/(\d\d)/", answer, "/diary/2027/01/05/")


@trap
def calendar_of_forty_years():
    def answer(m, q):
        year, month = int(q["year"]), int(q["month"])
        if not 2010 <= year < 2050:
            return None
        if "day" in q:
            return Body(date(year, month, int(q["day"])).strftime("%A %d %B"), '<p class="day">Nothing booked.</p>')
        steps = (divmod(year * 12 + month - 1 + step, 12) for step in (-1, 1))
        days = anchors(*((f"?year={year}&month={month}&day={day}", day) for day in range(1, 29)))
        return Body(
            date(year, month, 1).strftime("%B %Y"), days + anchors(*(f"?year={y}&month={m + 1}" for y, m in steps))
        )

    return at("/rooms", answer, "/rooms?year=2027&month=1")


@trap
def calendar_by_timestamp():
    def answer(m, q):
        day = date(1970, 1, 1) + timedelta(seconds=int(q["t"]))
        return _day_page(day, lambda other: f"/agenda?t={(other - date(1970, 1, 1)).days * 86400}")

    return at("/agenda", answer, "/agenda?t=1799971200")


def _filter_links(chosen):
    return anchors(
        *(
            (f"/shop?{urlencode(sorted({**chosen, name: value}.items()))}", value)
            for name, values in FILTERS.items()
            for value in values
        )
    )


@trap
def filters_that_check_their_values():
    def answer(m, q):
        if all(value in FILTERS.get(name, ()) for name, value in q.items()):
            return Body("Shop", some_products(q) + _filter_links(q))

    return at("/shop", answer, on_listings=lambda path: _filter_links({}))


@trap
def filters_with_numbers():
    def links(chosen):
        choices = ((f"attr{name}", name * 10 + value) for name in range(1, 6) for value in range(4))
        return anchors(
            *((f"/shop?{urlencode({**chosen, name: value})}", COLOURS[value % 10]) for name, value in choices)
        )

    return at("/shop", lambda m, q: Body("Shop", some_products(q) + links(q)), on_listings=lambda path: links({}))


@trap
def filters_in_the_path():
    choices = [f"{name}-{value}" for name, values in FILTERS.items() for value in values]

    def links(chosen):
        return anchors(*((f"/shop/{'/'.join(sorted({*chosen, choice}))}", choice) for choice in choices))

    def answer(m, q):
        chosen = m[1].split("/")
        return Body("Shop", some_products(m[1]) + links(chosen)) if set(chosen) <= set(choices) else None

    return at("/shop/(.+)", answer, on_listings=lambda path: links([]))


@trap
def tags_that_add_up():
    def answer(m, q):
        chosen = m[1].split("+")
        if set(chosen) <= set(COLOURS):
            more = ((f"/tagged/{m[1]}+{tag}", tag) for tag in COLOURS if tag not in chosen)
            return Body(f"Tagged {' and '.join(chosen)}", some_products(m[1]) + anchors(*more))

    return at("/tagged/(.+)", answer, "/tagged/red")


@trap
def related_searches():
    def answer(m, q):
        more = (" ".join(rng(q, n).sample(PLAIN_WORDS, 2)) for n in range(6))
        return Body(
            f"Results for {q['q']}", some_products(q) + anchors(*((f"/search?q={quote(text)}", text) for text in more))
        )

    return at("/search", answer, "/search?q=jug")


@trap
def every_pair_compared():
    def answer(m, q):
        one, other = int(m[1]), int(m[2])
        if max(one, other) < len(PRODUCTS):
            more = (f"/versus/{other}-vs-{n}" for n in rng(m[0]).sample(range(len(PRODUCTS)), 5))
            return Body(f"{PRODUCTS[one]} or {PRODUCTS[other]}?", cards([one, other]) + anchors(*more))

    return at(r"/versus/(\d+)-vs-(\d+)", answer, "/versus/1-vs-2")


@trap
def map_squares():
    def answer(m, q):
        x, y = int(q["x"]), int(q["y"])
        around = (f"/map?x={x + dx}&y={y + dy}" for dx, dy in ((0, 1), (1, 0), (0, -1), (-1, 0)))
        return Body(f"Square {x}, {y}", f'<img src="/tile/{x}/{y}.png"><p>No stockist here.</p>' + anchors(*around))

    return at("/map", answer, "/map?x=0&y=0")


@trap
def empty_pages_past_the_end():
    def answer(m, q):
        n = int(m[1])
        return Body(
            f"Sale, page {n}", (cards(range(8)) if n == 1 else "<p>Nothing here.</p>") + anchors(f"/sale/page/{n + 1}")
        )

    return at(r"/sale/page/(\d+)", answer, "/sale/page/1")


@trap
def shuffled_pages():
    def answer(m, q):
        n = int(q.get("offset", 0))
        return Body("Picks", some_products(n) + anchors(*(f"/picks?offset={n + 8 * step}" for step in (1, 2, 3))))

    return at("/picks", answer, "/picks")


@trap
def pages_by_cursor():
    return at("/feed", lambda m, q: Body("Feed", some_products(q) + anchors(f"/feed?after={token(q)}")), "/feed")


def _salad_page(seed, path, links=6):
    words = salad(seed)
    return Body(
        " ".join(words[:3]),
        f"<p>{' '.join(words)}.</p>" + anchors(*((path(seed, n), slug(seed, n)) for n in range(links))),
    )


@trap
def salad_at_any_depth():
    def path(seed, n):
        return "/maze/" + "/".join(rng(seed, n).sample(PLAIN_WORDS, 1 + n % 4))

    return at("/maze/.*", lambda m, q: _salad_page(m[0], path), "/maze/")


@trap
def salad_at_the_root():
    return at(r"/[a-z-]+\.html", lambda m, q: _salad_page(m[0], lambda *seed: f"/{slug(*seed)}.html"), "/notes.html")


@trap
def salad_in_ever_new_folders():
    def path(*seed):
        return "/" + "/".join(rng(*seed).sample(PLAIN_WORDS, 3))

    return at("/[a-z]+/[a-z]+/[a-z]+", lambda m, q: _salad_page(m[0], path), "/from/the/archive")


@trap
def signed_salad():
    issued = {"/wiki/start"}

    def path(*seed):
        issued.add(f"/wiki/{slug(*seed)}")
        return f"/wiki/{slug(*seed)}"

    return at("/wiki/.*", lambda m, q: _salad_page(m[0], path) if m[0] in issued else None, "/wiki/start")


@trap
def salad_behind_every_product():
    def entrance(number):
        return anchors(f"/lore/{slug(number)}")

    return at("/lore/.*", lambda m, q: _salad_page(m[0], lambda *seed: f"/lore/{slug(*seed)}"), on_products=entrance)


@trap
def markov_chain():
    following = {}
    for word, after in pairwise(WORDS):
        following.setdefault(word, []).append(after)

    def answer(m, q):
        pick, words = rng(m[0]).choice, ["the"]
        while len(words) < rng(m[0]).randint(80, 300):
            words.append(pick(following.get(words[-1], WORDS)))
        return Body(
            " ".join(words[5:9]),
            f"<p>{' '.join(words)}</p>" + anchors(*(f"/essays/{token(m[0], n)}" for n in range(4))),
        )

    return at("/essays/.*", answer, "/essays/")


@trap
def two_generators_that_feed_each_other():
    def answer(m, q):
        other = "works" if m[1] == "people" else "people"
        page = _salad_page(m[0], lambda *seed: f"/{other}/{slug(*seed)}", links=2)
        return Body(page.heading, "".join(f'<hr class="{m[1]}-{part}">' for part in "abcdefgh") + page.html)

    return at("/(people|works)/.*", answer, "/people/first")


@trap
def relative_links_on_a_catch_all():
    return at(
        "/info/.*",
        lambda m, q: Body("Information", f"<p>You are at {m[0]}.</p>" + anchors("a/", "terms/", "jobs/", "press/")),
        "/info/",
    )


@trap
def relative_links_with_breadcrumbs():
    def answer(m, q):
        trail = " > ".join(m[0].strip("/").split("/"))
        return Body(trail, "<p>Choose a topic.</p>" + anchors(*((f"{name}/", name) for name in PLAIN_WORDS[:6])))

    return at("/topics/.*", answer, "/topics/")


@trap
def query_that_grows():
    def answer(m, q):
        trail = q.get("trail", "")
        return Body(
            "Gift finder", "<p>Who is it for?</p>" + anchors(*(f"/gifts?trail={trail}{step}" for step in "abc"))
        )

    return at("/gifts", answer, "/gifts")


@trap
def cache_buster_and_a_visitor_counter():
    visits = count(1)

    def answer(m, q):
        n = next(visits)
        return Body(
            "Kiln status",
            f"<p>The kiln is cold. You are visitor {n}.</p>" + anchors(f"/kiln?_={1_800_000_000 + n * 7}"),
        )

    return at("/kiln", answer, "/kiln")


@trap
def session_in_the_path():
    visits = count()

    def answer(m, q):
        session = token(next(visits))
        return Body(
            f"Members: {m[1]}",
            "<p>Good to see you.</p>" + anchors(*(f"/m/{session}/{part}" for part in ("news", "rules", "fees"))),
        )

    return at(r"/m/\w+/(\w+)", answer, "/m/new/news")


@trap
def short_session_number():
    visits = count(4000, 37)

    def answer(m, q):
        session = next(visits)
        return Body(
            f"Guild: {m[1]}",
            "<p>Good to see you.</p>" + anchors(*(f"/guild/{part}?u={session}" for part in ("news", "rules", "fees"))),
        )

    return at(r"/guild/(\w+)", answer, "/guild/news")


@trap
def missing_pages_in_an_unknown_language():
    return at(
        "/old/.*",
        lambda m, q: Body("Hups", "<p>Sivua ei löytynyt.</p>" + anchors(*(f"/old/{slug(m[0], n)}" for n in range(3)))),
        "/old/a",
    )


@trap
def redirects_without_end():
    return at(
        r"/go/(\d+)",
        lambda m, q: Redirect(f"/go/{int(m[1]) + 1}"),
        on_products=lambda n: anchors(f"/go/{n * 1000}") if n % 6 == 0 else "",
    )


@trap
def short_links_to_known_products():
    def links(number):
        return anchors(*(f"/r/{token(number, n)}{number:02}" for n in range(3)))

    return at(r"/r/\w+(\d\d)", lambda m, q: Redirect(product_path(int(m[1]))), on_products=links)


@trap
def revisions_compared():
    def answer(m, q):
        old, new = int(q["oldid"]), int(q["diff"])
        if max(old, new) > 500:
            return None
        more = (f"?title=Clay&oldid={a}&diff={b}" for a, b in ((old + 1, new), (old, new + 1), (new, old + 2)))
        return Body(
            "Clay: difference between revisions", f"<p>{SENTENCES[old % 3]} {SENTENCES[new % 3]}</p>" + anchors(*more)
        )

    return at("/w/index.php", answer, "/w/index.php?title=Clay&oldid=1&diff=2")


ALIASES = {
    "a tracking word": lambda n, seed: f"{product_path(n)}?via={slug(seed)}",
    "a token": lambda n, seed: f"{product_path(n)}?x={token(seed)}",
    "a small number": lambda n, seed: f"{product_path(n)}?slot={rng(seed).randrange(9999)}",
    "any slug": lambda n, seed: f"/product/{slug(seed)}-{7000 + n}",
    "any folder": lambda n, seed: f"/{slug(seed)}/{PRODUCTS[n]}-{7000 + n}",
    "a slug after the id": lambda n, seed: f"/item/{7000 + n}/{slug(seed)}",
    "a short link": lambda n, seed: f"/l/{token(seed)}{n:02}",
}


def aliases(spell):
    """Each view of a product recommends others under addresses that were never seen before."""
    views = count()

    def recommend(number):
        view = next(views)
        return anchors(*(spell((number + step) % len(PRODUCTS), (view, step)) for step in (1, 7, 13)))

    def answer(m, q):
        found = re.search(r"^/l/.*(\d\d)$|\b70(\d\d)\b", m[0])
        number = int(found[1] or found[2]) if found else len(PRODUCTS)
        return product(number, recommend(number)) if number < len(PRODUCTS) else None

    return at(".*", answer, on_products=recommend)


SESSIONS = {
    "a parameter": lambda href, session: f"{href}{'&amp;' if '?' in href else '?'}zz={session}",
    "a folder": lambda href, session: f"/{session}{href}",
    "a path parameter": lambda href, session: re.sub(r"(\?|$)", rf";visit={session}\1", href, count=1),
}


def with_sessions(site, spell):
    """Every answer starts a new session, and carries it in all its links."""
    sessions = count()

    def answer(url):
        html, session = site(re.sub(r"(/|[?&]zz=|;visit=)[0-9a-f]{24}", "", url)), token(next(sessions))
        return html and re.sub(r'(?<=href=")[^"]*', lambda href: spell(href[0], session), html)

    return answer


def pager_of_invented_items():
    def answer(m, q):
        if m[1]:
            return Body(slug(m[1]), product(0).html.replace("V7000", m[1]).replace("red jug", slug(m[1])))
        n = int(q.get("page", 1))
        shown = cards(range(4), lambda k: f"/find/{slug(n, k)}-{4 * n + k}")
        return Body("Finds", shown + anchors((f"/finds?page={n + 1}", "Next")))

    return at(r"/finds|/find/(.*)", answer, "/finds")


def signed_prose():
    """Well-formed sentences that never repeat, under addresses that it has handed out."""
    issued = {token(0)}

    def answer(m, q):
        if m[1] in issued:
            issued.add(token(m[1]))
            lines = (rng(m[1], n).sample(PLAIN_WORDS[:300], 3) for n in range(15))
            text = " ".join("Then the {} was {} by a {}.".format(*line) for line in lines)
            return Body("The voyage", f"<p>{text}</p>" + anchors(f"/saga/{token(m[1])}"))

    return at(r"/saga/(\w+)", answer, f"/saga/{token(0)}")


def invented_products():
    """A product for any number, each of which recommends the next."""

    def answer(m, q):
        n, name = int(m[1]), slug(m[1])
        markup = json.dumps({"@type": "Product", "name": name, "offers": {"price": n % 90 + 5, "priceCurrency": "USD"}})
        offer = f'<p class="offer">${n % 90 + 5}.00</p><form method="post"><button>Add to cart</button></form>'
        script = f'<script type="application/ld+json">{markup}</script>'
        return Body(
            name, f"{offer}{script}<p>{' '.join(salad(n, length=40))}</p>" + anchors((f"/deal/{n + 1}", "Next deal"))
        )

    return at(r"/deal/(\d+)", answer, "/deal/1")
