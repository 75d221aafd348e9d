"""Real things that look like traps. Each function gives the arguments of a Site, and the paths to be recorded."""
# ruff: noqa: RET503

from datetime import date, timedelta

from tests.traps.driver import Redirect
from tests.traps.endless import at, retold
from tests.traps.site import (
    COLOURS,
    PLAIN_WORDS,
    PRODUCTS,
    SENTENCES,
    THINGS,
    Body,
    anchors,
    cards,
    product,
    product_path,
    prose,
    rng,
    slug,
    token,
)

LOOK_ALIKES = {}
CHAPTERS = 120


def look_alike(function):
    LOOK_ALIKES[function.__name__] = function
    return function


def _book(beyond, text=prose):
    def answer(m, q):
        n = int(m[1])
        if not 1 <= n <= CHAPTERS:
            return beyond(n, answer)
        return Body(f"Chapter {n}", text(n) + anchors(*(f"/book/{k}" for k in (n - 1, n + 1) if 1 <= k <= CHAPTERS)))

    return at(r"/book/(\d+).*", answer, "/book/1"), [f"/book/{n}" for n in range(1, CHAPTERS + 1)]


@look_alike
def book():
    return _book(lambda n, answer: None)


@look_alike
def book_that_redirects_past_its_end():
    return _book(lambda n, answer: Redirect("/book/1"))


@look_alike
def book_that_shows_its_last_chapter_past_its_end():
    return _book(lambda n, answer: answer([None, CHAPTERS], {}))


@look_alike
def book_that_wraps_around():
    return _book(lambda n, answer: answer([None, n % CHAPTERS + 1], {}))


@look_alike
def book_with_blank_chapters_past_its_end():
    return _book(
        lambda n, answer: Body(f"Chapter {n}", "<p>Not written yet.</p>" + anchors(f"/book/{n - 1}", f"/book/{n + 1}"))
    )


@look_alike
def book_with_a_chatty_notice():
    return _book(
        lambda n, answer: Body("Hups", f"<p>{' '.join(rng(n).sample(SENTENCES, 6))}</p>" + anchors(f"/book/{n + 1}"))
    )


@look_alike
def book_with_retold_chapters_past_its_end():
    return _book(lambda n, answer: Body(f"Chapter {n}", retold(n) + anchors(f"/book/{n + 1}")))


@look_alike
def book_of_one_line_chapters():
    return _book(lambda n, answer: None, lambda n: prose(n, length=1))


@look_alike
def book_in_chinese():
    def text(n):
        words = (rng(int(2000 * rng(n, i).random() ** 3)).sample(range(0x4E00, 0x5200), 2) for i in range(150))
        return f"<p>{''.join(chr(code) for word in words for code in word)}。</p>"

    return _book(lambda n, answer: None, text)


@look_alike
def book_with_a_refrain():
    return _book(lambda n, answer: None, lambda n: prose(0) + prose(n, length=1) + prose(0))


@look_alike
def gallery():
    return _book(lambda n, answer: None, lambda n: f'<img src="/photos/{token(n)}.jpg">')


@look_alike
def lots_that_differ_in_a_number():
    return _book(lambda n, answer: None, lambda n: f"<p>A crate of seconds, sold as seen. Weight: {n + 3} kg.</p>")


def _long_listing(beyond, known_pages=0):
    """400 pages of three lots each, the first of which repeat the shop's products."""
    pages = 400

    def lots(n):
        if n <= known_pages:
            return cards(rng(n).sample(range(len(PRODUCTS)), 6))
        return anchors(*((f"/lot/{4_000_000_000_000 + n * 3 + k}", f"Lot {n * 3 + k}") for k in range(3)))

    def answer(m, q):
        if m[1]:
            number = int(m[1]) - 4_000_000_000_000
            return Body(f"Lot {number}", '<p class="lot">Sold as seen.</p>') if 0 <= number < 3 * pages + 3 else None
        n = int(q.get("page", 1))
        if n > pages:
            return beyond(n, lots)
        return Body(
            "Lots", lots(n) + anchors(*((f"/lots?page={k}", k) for k in range(max(n - 2, 2), min(n + 3, pages + 1))))
        )

    wanted = [f"/lot/{4_000_000_000_000 + n}" for n in range(3 * known_pages + 3, 3 * pages + 3)]
    return at(r"/lots|/lot/(\d+)", answer, "/lots"), wanted


@look_alike
def long_listing():
    return _long_listing(lambda n, lots: None)


@look_alike
def long_listing_that_starts_with_known_products():
    return _long_listing(
        lambda n, lots: Body("Lots", anchors(f"/lots?page={n - 1}", f"/lots?page={n + 1}")), known_pages=60
    )


@look_alike
def long_listing_that_repeats_its_last_page():
    return _long_listing(lambda n, lots: Body("Lots", lots(400) + anchors(f"/lots?page={n + 1}")), known_pages=60)


@look_alike
def listing_that_only_its_filters_complete():
    def answer(m, q):
        if m[1]:
            return Body(f"Tile {m[1]}", '<p class="offer">$4.00</p>') if m[1] in names else None
        shown = [name for name in names if set(q.values()) - {q.get("page")} <= set(name.split("-"))][:30]
        n = int(q.get("page", 1))
        chosen = "".join(f"{name}={value}&" for name, value in q.items() if name != "page")
        filters = [
            f"?{chosen}{name}={value}"
            for name, values in (("colour", COLOURS), ("motif", THINGS))
            for value in values
            if name not in q
        ]
        onward = [f"?{chosen}page={n + 1}"] if len(shown) > 6 * n else []
        return Body(
            "Tiles", anchors(*((f"/tile/{name}", name) for name in shown[6 * n - 6 : 6 * n]), *onward, *filters)
        )

    names = [f"{colour}-{thing}-{size}" for colour in COLOURS for thing in THINGS for size in ("s", "m", "l")]
    return at("/tiles|/tile/(.*)", answer, "/tiles"), [f"/tile/{name}" for name in names]


@look_alike
def blog_that_answers_any_slug_after_an_id():
    def path(n):
        return f"/blog/{900 + n}/{slug(n)}"

    def answer(m, q):
        n = int(m[1]) - 900
        more = (path(k % 100) for k in (n + 1, n * 2, n * 3))
        return Body(slug(n), prose(n) + anchors(*more)) if 0 <= n < 100 else None

    return at(r"/blog/(\d+)/.*", answer, path(0)), [path(n) for n in range(100)]


@look_alike
def wiki_that_offers_to_create_any_page():
    titles = PLAIN_WORDS[100:220]

    def answer(m, q):
        title = q["title"]
        if title not in titles:
            return Body(title, "<p>There is no text here yet. Write it!</p>" + anchors(f"?title={title}-talk"))
        n = titles.index(title)
        return Body(title, prose(n) + anchors(*(f"?title={titles[k % 120]}" for k in (n + 1, n * 2, n * 5))))

    return at("/wiki.php", answer, f"/wiki.php?title={titles[0]}"), [f"/wiki.php?title={title}" for title in titles]


@look_alike
def documents_named_by_hash():
    names = {token(n): n for n in range(100)}

    def answer(m, q):
        n = names.get(q["id"])
        more = (f"?id={token(k % 100)}" for k in ((n or 0) + 1, (n or 0) * 3))
        return (
            Body("Withdrawn", "<p>Gone.</p>")
            if n is None
            else Body("Minutes", prose(n) + anchors(*more, f"?id={token(n, 'old')}"))
        )

    return at("/minutes", answer, f"/minutes?id={token(0)}"), [f"/minutes?id={name}" for name in names]


@look_alike
def index_with_its_content_at_the_bottom():
    def answer(m, q):
        steps = m[1].split("/")[:-1]
        if not set(steps) <= set("1234"):
            return None
        if len(steps) == 3:
            return Body("Record", prose(int("".join(str(int(step) - 1) for step in steps), 4)))
        return Body("Shelf", anchors(*((f"{n}/", f"Shelf {n}") for n in "1234")))

    return at("/stacks/(.*)", answer, "/stacks/"), [
        f"/stacks/{a}/{b}/{c}/" for a in "1234" for b in "1234" for c in "1234"
    ]


@look_alike
def daily_diary():
    days = [f"/log/{date(2026, 1, 1) + timedelta(n):%Y/%m/%d}" for n in range(100)]

    def answer(m, q):
        if m[0] not in days:
            return Body("Log", "<p>No entry.</p>" + anchors(m[0] + "1"))
        n = days.index(m[0])
        return Body("Log", prose(n) + anchors(*days[n + 1 : n + 2]))

    return at("/log/.*", answer, days[0]), days


@look_alike
def programme_with_an_event_in_most_months():
    def answer(m, q):
        if m[1]:
            return Body(f"Fair {m[1]}", prose(int(m[1]))) if int(m[1]) < 36 else None
        year, month = map(int, q["month"].split("-"))
        n = (year - 2025) * 12 + month - 1
        event = anchors((f"/fair/{n}", "A fair")) if n % 5 and n < 36 else "<p>Nothing planned.</p>"
        onward = anchors(f"?month={2025 + (n + 1) // 12}-{(n + 1) % 12 + 1:02}") if n < 35 else ""
        return Body(f"Programme {q['month']}", event + onward)

    return at(r"/programme|/fair/(\d+)", answer, "/programme?month=2025-01"), [f"/fair/{n}" for n in range(36) if n % 5]


@look_alike
def variants_that_link_to_each_other():
    def path(colour, thing):
        return f"/print/{COLOURS[colour % 10]}-{THINGS[thing % 6]}"

    paths = {path(colour, thing): (colour, thing) for colour in range(10) for thing in range(6)}

    def answer(m, q):
        if m[0] in paths:
            colour, thing = paths[m[0]]
            text = f'<p class="offer">$30.00</p><p>It shows a {COLOURS[colour]} {THINGS[thing]}.</p>{prose(3, 12)}'
            return Body(
                "Art print",
                text + anchors(path(colour + 1, thing), path(colour, thing + 1), path(colour + 3, thing + 2)),
            )

    return at("/print/.*", answer, path(0, 0)), list(paths)


@look_alike
def manual_in_two_versions():
    """Most of its pages have not changed."""

    def answer(m, q):
        if m[2] == "":
            return Body(f"Manual {m[1]}", anchors(*((name, name) for name in PLAIN_WORDS[:60])))
        n = PLAIN_WORDS.index(m[2]) if m[2] in PLAIN_WORDS else None
        return None if n is None else Body(m[2], prose(n + 60 if m[1] == "2" and n % 15 == 14 else n))

    wanted = [f"/manual/v2/{name}" for name in PLAIN_WORDS[14:60:15]]
    return at(r"/manual/v(\d)/(.*)", answer, "/manual/v1/", "/manual/v2/"), wanted


@look_alike
def free_articles_after_many_for_members():
    def answer(m, q):
        if m[1] == "":
            return Body("Journal", anchors(*(f"/journal/{n}" for n in range(60))))
        wall = Body("Please log in", '<form><input type="password"></form>')
        return wall if int(m[1]) < 40 else Body(f"Issue {m[1]}", prose(int(m[1]) % 100))

    return at(r"/journal/(\d*)", answer, "/journal/"), [f"/journal/{n}" for n in range(40, 60)]


def _tree(depth, breadth, path, heading, label=None):
    """Only its leaves list anything."""
    nodes = [()]
    for node in nodes:
        nodes += [(*node, n) for n in range(breadth) if len(node) < depth]
    by_path = {path(node): node for node in nodes}
    wares = {f"/ware/{n}": n for n in range(2 * breadth**depth)}
    leaves = [node for node in nodes if len(node) == depth]

    def exhibit(asked, query):
        if asked in wares:
            shown = product(wares[asked] % len(PRODUCTS))
            return Body(f"Ware {wares[asked]}", shown.html.replace("V7", f"W{wares[asked]}-"))
        node = by_path.get(asked + "".join(f"?{name}={value}" for name, value in query.items()))
        if node is None:
            return None
        if len(node) < depth:
            return Body(
                heading(node), anchors(*((path((*node, n)), (label or heading)((*node, n))) for n in range(breadth)))
            )
        first = 2 * leaves.index(node)
        return Body(heading(node), anchors(*((f"/ware/{n}", f"Ware {n}") for n in (first, first + 1))))

    return {"exhibit": exhibit, "entries": [path(())]}, list(wares)


def _digits(node):
    return "".join(str(step + 1) for step in node)


@look_alike
def deep_tree_of_numbered_categories():
    return _tree(5, 2, lambda node: f"/c/9{_digits(node)}", lambda node: f"Category {_digits(node)}")


@look_alike
def deep_tree_in_a_query():
    return _tree(4, 3, lambda node: f"/browse.php?path=1_{'_'.join(_digits(node))}", lambda node: "Browse", slug)


@look_alike
def deep_tree_of_named_categories():
    return _tree(4, 3, lambda node: f"/range/{slug(node)}", slug)


@look_alike
def deep_tree_of_folders():
    return _tree(
        6, 2, lambda node: "/files/" + "".join(f"{COLOURS[step]}-{n}/" for n, step in enumerate(node)), _digits
    )


def _series(paths, page, links=(-1, 1)):
    """Pages that are reached only through each other."""
    numbers = {path: n for n, path in enumerate(paths)}

    def exhibit(path, query):
        n = numbers.get(path + "".join(f"?{name}={value}" for name, value in query.items()))
        if n is None:
            return None
        body = page(n)
        return Body(body.heading, body.html + anchors(*(paths[n + k] for k in links if 0 <= n + k < len(paths))))

    return {"exhibit": exhibit, "entries": paths[:1]}, paths


@look_alike
def large_gallery_with_a_film_strip():
    paths = [f"/album?photo={token(n)[:10]}" for n in range(200)]
    return _series(paths, lambda n: Body("Summer fair", f'<img src="/photos/{n}.jpg">'), links=(-1, 1, 9, 40))


@look_alike
def photo_of_the_day():
    days = [f"/daily/{date(2026, 1, 1) + timedelta(n)}" for n in range(80)]
    return _series(days, lambda n: Body("Photo of the day", f'<img src="/photos/{token(n)}.jpg">'))


@look_alike
def dictionary():
    entries = PLAIN_WORDS[:150]
    return _series(
        [f"/define/{word}" for word in entries],
        lambda n: Body(entries[n], f"<p><i>n.</i> {' '.join(rng(n).sample(PLAIN_WORDS, 3))}</p>"),
        links=(-1, 1, 7, 31),
    )


@look_alike
def dictionary_of_characters():
    def entry(n):
        return Body(chr(0x4E00 + n), f"<p>部首：{chr(0x2F00 + n % 9)}。笔画：{n % 17 + 1}。</p>")

    return _series([f"/zi/{0x4E00 + n}.html" for n in range(150)], entry, links=(-1, 1, 7, 31))


@look_alike
def reference_of_near_identical_pages():
    calls = [(verb, thing, colour) for verb in ("get", "list", "make") for thing in THINGS for colour in COLOURS[:8]]

    def page(n):
        verb, thing, colour = calls[n]
        options = "".join(f"<li>{name}: optional</li>" for name in rng(n).sample(PLAIN_WORDS[:20], 8))
        return Body(f"{verb}_{colour}_{thing}()", f"<p>Call it to {verb} a {colour} {thing}.</p>{prose(5, 3)}{options}")

    return _series([f"/api/{verb}_{colour}_{thing}.html" for verb, thing, colour in calls], page, links=(-1, 1, 8, 48))


@look_alike
def register_of_names():
    def page(n):
        names = "".join(f"<td>{name}</td>" for name in rng(n).sample(PLAIN_WORDS, 110))
        known = anchors(*((product_path(k), slug(n, k)) for k in range(40)))
        onward = anchors(*(f"/owners/{k}" for k in range(3 * n + 1, min(3 * n + 4, 120))))
        return Body(f"Owners {n}", f"<table><tr>{names}</tr></table>{known}{onward}")

    return _series([f"/owners/{n}" for n in range(120)], page, links=())


@look_alike
def daily_readings():
    days = [date(2026, 1, 1) + timedelta(n) for n in range(80)]

    def page(n):
        cells = "".join(f"<tr><td>{hour}h</td><td>{rng(n, hour).randrange(300) / 10}</td></tr>" for hour in range(12))
        return Body(f"Weather on {days[n]}", f"<table>{cells}</table>")

    return _series([f"/weather?day={day}" for day in days], page)


def calendar_with_quiet_months(months=12, gap=50):
    """Each month links to its events, and to all its days, nearly all of which are empty."""
    first = date(2026, 1, 1)
    events = {first + timedelta(n * gap + n % 4): n for n in range(months * 28 // gap)}

    def answer(m, q):
        if m[1]:
            return Body(f"Fair {m[1]}", prose(int(m[1]))) if int(m[1]) < len(events) else None
        year, month, *day = map(int, m[2].split("/"))
        if not (year == first.year and 1 <= month <= months):
            return None
        if day:
            n = events.get(date(year, month, day[0]))
            return Body(f"Day {m[2]}", "<p>No events.</p>" if n is None else anchors((f"/fair/{n}", slug(n))))
        days = [day for n in range(31) if (day := date(year, month, 1) + timedelta(n)).month == month]
        shown = (
            (f"/whats-on/{day:%Y/%m/%d}", f"{day.day} {slug(events[day]) if day in events else ''}") for day in days
        )
        onward = [f"/whats-on/{year}/{month + 1:02}"] if month < months else []
        onward += [(f"/fair/{events[day]}", slug(events[day])) for day in days if day in events]
        return Body(f"Month {m[2]}", anchors(*shown, *onward))

    return at(r"/fair/(\d+)|/whats-on/(.+)", answer, "/whats-on/2026/01"), [f"/fair/{n}" for n in events.values()]


@look_alike
def archive_by_month_and_page():
    """The posts of its first months are known from the front page."""

    def answer(m, q):
        if m[1]:
            return Body(slug(int(m[1])), prose(int(m[1]))) if int(m[1]) < 144 else None
        if m[2] is None:
            months = (f"/news/{2024 + n // 12}/{n % 12 + 1:02}/" for n in range(36))
            return Body("News", anchors(*((f"/post/{n}", slug(n)) for n in range(80)), *months))
        first = ((int(m[2]) - 2024) * 12 + int(m[3]) - 1) * 4 + (2 if m[4] else 0)
        shown = [(f"/post/{n}", slug(n)) for n in (first, first + 1)]
        return Body("Archive", anchors(*shown, *([] if m[4] else ["page/2/"]))) if 0 <= first < 144 else None

    pattern = r"/post/(\d+)|/news/(?:(\d{4})/(\d\d)/(page/2/)?)?"
    return at(pattern, answer, "/news/"), [f"/post/{n}" for n in range(144)]
