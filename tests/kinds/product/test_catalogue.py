from collections import Counter

import pytest

from navspider.kinds.product.routes import Route, Routes
from navspider.lab.replay import Replayer
from navspider.page import Page
from navspider.store.state import SiteState
from tests.support.replaying import HOME, Memory, answering, opened, replay

PUMPS = ["Dompelpomp", "Vatenpomp", "Slangenpomp", "Mestpomp", "Bronpomp", "Vijverpomp", "Handpomp", "Zandpomp"]
PEOPLE = ["Anouk Smit", "Bram Visser", "Carlijn Bos", "Daan Mulder", "Eva de Wit", "Floor Kok", "Gijs Dekker"]
MENU = '<ul><li><a href="/">Start</a><li><a href="/1.html">{}</a><li><a href="/2.html">Contact</a></ul>'


def pump(number, name):
    return (
        f"<p>De {name} is gebouwd voor zwaar werk op het land en in de bouw, en loopt jaren zonder onderhoud.</p>"
        f"<p>Hij weegt {number} kg, heeft een motor van {number - 7} kW en past door een opening van {number}0 mm.</p>"
    )


def person(number, name):
    return f"<p>{name} werkt sinds 20{number} bij ons, en is in het weekend op het water te vinden.</p>"


def site(section, names, text):
    """A grid of pictured links to one template, with no price, cart, markup, class name or slug."""
    cards = "".join(
        f'<div><a href="/{n}.html"><img src="/{n}.jpg">{name}</a></div>' for n, name in enumerate(names, 10)
    )
    pages = {
        "/": ("Welkom", "<p>Al drie generaties staan wij voor u klaar in de polder.</p>"),
        "/1.html": (section, cards),
        "/2.html": ("Contact", "<p>Kom langs aan de Dijkweg, of bel ons.</p>"),
    }
    pages |= {f"/{n}.html": (name, f'<img src="/{n}.jpg">{text(n, name)}') for n, name in enumerate(names, 10)}

    def answer(hit):
        if hit.path not in pages:
            return None
        name, body = pages[hit.path]
        return f"<title>{name} - Polder</title>{MENU.format(section)}<h1>{name}</h1>{body}"

    return answer


CATALOGUE = site("Producten", PUMPS, pump)
PATHS = [f"/{n}.html" for n in range(10, 10 + len(PUMPS))]


def test_a_catalogue_without_prices_gives_each_product_and_only_the_first_few_are_fetched_twice():
    run = replay(CATALOGUE)
    assert run.paths() == PATHS
    assert run.outcome.status == "complete"
    assert 0 < sum(count - 1 for count in Counter(run.requested).values()) <= 3


@pytest.mark.parametrize("section", ["Team", "Wie wij zijn"])
def test_a_grid_of_people_gives_no_product(section):
    run = replay(site(section, PEOPLE, person))
    assert run.findings == []
    assert max(Counter(run.requested).values()) == 1


def test_the_next_run_starts_with_the_lesson():
    memory = Memory()
    replay(CATALOGUE, memory)
    run = replay(CATALOGUE, memory)
    assert (run.paths(), run.paths("gone")) == (PATHS, [])
    assert max(Counter(run.requested).values()) == 1


@pytest.mark.parametrize("requests", range(4, 10))
def test_a_page_that_was_rejected_before_a_kill_becomes_a_record_after_it(requests):
    memory, replayer, found = Memory(), Replayer(answering(CATALOGUE)), []
    crawl, unit = opened(memory.next_run(), concurrency=1)
    for _ in range(requests):
        request = crawl.next_request()
        found += crawl.receive(request, replayer.fetch(request.url))
    memory.save(unit.state)
    found += replayer.run(*opened(memory.resumed()))
    assert sorted(finding.url.removeprefix(HOME) for finding in found) == PATHS


def test_a_link_is_in_the_section_of_its_menu_heading_or_else_of_its_page():
    routes = Routes(SiteState())
    menu = '<ul><li><a href="/1">Продукция</a><ul><li><a href="/2">Насосы</a></ul><li><a href="/3">Новости</a></ul>'
    menu += '<a href="/4">Карта</a>'
    routes.note(Page(menu, f"{HOME}/"))
    routes.note(Page(f'{menu}<a href="/5"><img src="5.jpg"></a>', f"{HOME}/2"))
    assert [routes.to(f"{HOME}/{n}") for n in range(2, 6)] == [
        Route.GOODS,
        Route.OTHER,
        Route(0),
        Route.GOODS | Route.PICTURED | Route.LISTED,
    ]
